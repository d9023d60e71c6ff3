//! Pairs the files from before an update with their successors.

use rustc_hash::FxHashMap;

use super::paths;
use crate::api::File;

/// For each previous file, the one current file whose path ends most like its own.
pub fn successors(current: &[File], previous: &[File]) -> Vec<Option<usize>> {
    if previous.is_empty() {
        return Vec::new();
    }
    let paths: Vec<String> = current.iter().map(|file| paths::normal(&file.path)).collect();
    let mut by_suffix: FxHashMap<&str, Option<usize>> = FxHashMap::default();
    for (index, path) in paths.iter().enumerate() {
        for suffix in paths::suffixes(path) {
            by_suffix.entry(suffix).and_modify(|only| *only = None).or_insert(Some(index));
        }
    }
    by_suffix.extend(paths.iter().enumerate().map(|(index, path)| (path.as_str(), Some(index))));
    let best = |file: &File| {
        let path = paths::normal(&file.path);
        paths::suffixes(&path).find_map(|suffix| Some(((*by_suffix.get(suffix)?)?, suffix.len())))
    };
    let matches: Vec<Option<(usize, usize)>> = previous.iter().map(best).collect();
    // A deleted `staging/cluster.yaml` must not pass for the past of `prod/cluster.yaml`.
    let mut longest: FxHashMap<usize, usize> = FxHashMap::default();
    for (index, length) in matches.iter().flatten() {
        longest.entry(*index).and_modify(|most| *most = (*most).max(*length)).or_insert(*length);
    }
    let is_best = |(index, length): &(usize, usize)| longest.get(index) == Some(length);
    matches.into_iter().map(|found| found.filter(is_best).map(|(index, _)| index)).collect()
}
