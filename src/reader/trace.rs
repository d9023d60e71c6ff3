//! Records the fields that providers read, so that a test can look each up in the CRDs.

use std::sync::Mutex;

use crate::object::Place;

/// `None` while nobody is listening.
static PLACES: Mutex<Option<Vec<Place>>> = Mutex::new(None);

pub(super) fn record(place: Place) {
    if let Ok(Some(places)) = PLACES.lock().as_deref_mut() {
        places.push(place);
    }
}

/// What `work` returns, and the places that any thread read meanwhile.
pub fn during<T>(work: impl FnOnce() -> T) -> (T, Vec<Place>) {
    let swap = |next| PLACES.lock().ok().and_then(|mut places| std::mem::replace(&mut *places, next));
    swap(Some(Vec::new()));
    let result = work();
    (result, swap(None).unwrap_or_default())
}
