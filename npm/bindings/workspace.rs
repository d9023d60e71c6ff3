//! Workspaces that live on between calls. `src/workspace.ts` knows each by a number.

use std::cell::RefCell;
use std::collections::BTreeMap;

use netfit::api::{Error, Folder, Report, Session, Workspace};
use wasm_bindgen::prelude::wasm_bindgen;

use crate::convert::{Answer, answer, request};

thread_local! {
    static OPEN: RefCell<BTreeMap<u32, (Workspace, Folder)>> = const { RefCell::new(BTreeMap::new()) };
}

fn with<T>(id: &str, work: impl FnOnce(&mut Workspace, &Folder) -> Result<T, Error>) -> Result<T, Error> {
    let id: u32 = request(id)?;
    OPEN.with_borrow_mut(|open| {
        let (workspace, folder) =
            open.get_mut(&id).ok_or_else(|| Error::invalid("the workspace is closed"))?;
        work(workspace, folder)
    })
}

pub fn report(session: &Session, folder: &Folder) -> Report {
    let mut report = session.report();
    report.leave_out(&folder.ignored());
    report
}

#[wasm_bindgen]
pub fn workspace_open(id: &str, input: &str, folder: &str, surface: &str) -> Answer {
    answer(|| {
        let (id, folder): (u32, Folder) = (request(id)?, request(folder)?);
        let workspace = Workspace::new(request(input)?, (&folder).into(), request(surface)?);
        OPEN.with_borrow_mut(|open| open.insert(id, (workspace, folder)));
        Ok(())
    })
}

#[wasm_bindgen]
pub fn workspace_close(id: &str) -> Answer {
    answer(|| request(id).map(|id: u32| drop(OPEN.with_borrow_mut(|open| open.remove(&id)))))
}

#[wasm_bindgen]
pub fn workspace_edit(id: &str, position: &str, text: &str) -> Answer {
    answer(|| {
        let (position, text): (u32, String) = (request(position)?, request(text)?);
        with(id, |workspace, _| {
            workspace.edit(position as usize, text);
            Ok(())
        })
    })
}

#[wasm_bindgen]
pub fn workspace_check(id: &str) -> Answer {
    answer(|| with(id, |workspace, folder| workspace.ask(|session| report(session, folder))))
}

#[wasm_bindgen]
pub fn workspace_show_file(id: &str, path: &str) -> Answer {
    answer(|| {
        let path: String = request(path)?;
        with(id, |workspace, _| workspace.ask(|session| session.layout_in(&path)))
    })
}

#[wasm_bindgen]
pub fn workspace_news(id: &str) -> Answer {
    answer(|| with(id, |workspace, _| workspace.news()))
}

#[wasm_bindgen]
pub fn workspace_networks(id: &str) -> Answer {
    answer(|| with(id, |workspace, _| workspace.ask(|session| session.existing_networks())))
}

#[wasm_bindgen]
pub fn workspace_complete(id: &str, written: &str) -> Answer {
    answer(|| with(id, |workspace, _| workspace.complete(&request(written)?)))
}
