//! A manifest and its inventories, parted by NUL bytes.

#![no_main]

use netfit::api::{File, Input, Session};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let mut files =
        text.split('\0').enumerate().map(|(at, text)| File { path: format!("{at}.yaml"), text: text.into() });
    let input =
        Input { files: files.next().into_iter().collect(), inventories: files.collect(), ..Input::default() };
    if let Ok(session) = Session::new(&input) {
        let _ = (session.report(), session.layout(), session.plan());
    }
});
