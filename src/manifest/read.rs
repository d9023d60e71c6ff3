//! Reads all the files of a run, on every core.

use std::sync::OnceLock;

use rustc_hash::FxHashMap;

use super::derive::{Builds, Memo};
use super::document::Context;
use super::limits::{Limit, MAX_FILE_BYTES};
use super::lines::{LineIndex, slice};
use super::notice::{Notice, Topic};
use super::objects::Document;
use super::relevance::{Header, is_carrier, is_wide, looks_like_manifests, mentions_carrier};
use super::syntax::Cause;
use super::{Manifests, ReadFile, derive, paths, previous, split, template};
use crate::finding::Severity;
use crate::memory::Memory;
use crate::object::{Object, Source, Span, Standing, split_api_version};
use crate::parallel;
use crate::source::{Checkout, Error, File, Input};

/// The objects come in the order of the input, the previous ones last.
pub fn read(input: &Input) -> Result<(Manifests<'_>, Vec<Object>), Error> {
    let files = input.files.iter().chain(&input.previous);
    read_within(input, &Checkout::default(), &Memory::for_input(files.map(|file| file.text.len()).sum()))
}

pub fn read_within<'a>(
    input: &'a Input,
    checkout: &Checkout,
    memory: &Memory,
) -> Result<(Manifests<'a>, Vec<Object>), Error> {
    read_keeping(input, checkout, memory, None)
}

/// Leaves in `memo` what another reading of the current files can start from.
pub fn read_keeping<'a>(
    input: &'a Input,
    checkout: &Checkout,
    memory: &Memory,
    memo: Option<&mut Memo>,
) -> Result<(Manifests<'a>, Vec<Object>), Error> {
    let source_kinds = derive::source_kinds(input.files.iter().chain(&input.previous));
    let context = Context { source_kinds, ..context_of(input, memory) };
    let Reading { mut files, mut objects, mut notices, sources, builds } =
        read_files(&input.files, checkout, &context, memo)?;

    let earlier = read_files(&input.previous, checkout, &context, None)?;
    let borrowed = previous::sources(&input.files, &sources, &input.previous);
    let successors = previous::builds(&builds.names, &earlier.builds.names);
    let first_previous = files.len() as u32;
    let mut previous_builds = earlier.builds;
    (previous_builds.first_object, previous_builds.first_file) = (objects.len() as u32, first_previous);
    let mut previous_files = FxHashMap::default();
    for object in earlier.objects {
        let own = first_previous + object.source.file;
        let mut source = borrowed.get(object.source.file as usize).copied().unwrap_or_default();
        if let Some(successor) = object.source.build().and_then(|build| *successors.get(build as usize)?) {
            source = Source::in_build(successor as u32, source.file);
        }
        previous_files.insert(objects.len() as u32, own);
        objects.push(Object { source, standing: Standing::Previous, ..object });
    }
    notices.extend(earlier.notices.into_iter().filter_map(|notice| about_previous(notice, first_previous)));
    files.extend(earlier.files);
    let unasked = (0..).zip(&input.files).filter(|(_, file)| checkout.context.contains(&file.path));
    let unasked = unasked.map(|(index, _)| index).collect();
    Ok((
        Manifests {
            files,
            previous_files,
            current_files: first_previous,
            builds,
            previous_builds,
            unasked,
            notices,
        },
        objects,
    ))
}

pub fn context_of(input: &Input, memory: &Memory) -> Context {
    let variables = input.config.variables.iter().chain(&input.variables);
    let variables = variables.map(|(name, value)| (name.clone(), value.clone())).collect();
    Context { variables, memory: memory.clone(), ..Context::default() }
}

/// A syntax error in the previous state is only a warning, so that it cannot block the change that mends it.
fn about_previous(notice: Notice, first_previous: u32) -> Option<Notice> {
    let notice = Notice {
        file: first_previous + notice.file,
        message: format!("in the previous state, {}", notice.message),
        ..notice
    };
    match notice.topic {
        Topic::Malformed(Severity::Warning) => None,
        Topic::Malformed(Severity::Error) => {
            Some(Notice { topic: Topic::Malformed(Severity::Warning), ..notice }.help(
                "Changes to the objects in this document were not checked. Review them by other means.",
            ))
        }
        Topic::Unchecked(_) => Some(notice),
    }
}

pub struct Reading<'a> {
    pub files: Vec<ReadFile<'a>>,
    pub objects: Vec<Object>,
    pub notices: Vec<Notice>,
    /// By file.
    pub sources: Vec<Source>,
    pub builds: Builds,
}

fn read_files<'a>(
    files: &'a [File],
    checkout: &Checkout,
    context: &Context,
    memo: Option<&mut Memo>,
) -> Result<Reading<'a>, Error> {
    let mut reading = parse_files(files, 0..files.len(), checkout, context)?;
    reading.sources = by_folder(files);
    match memo {
        Some(memo) => {
            memo.derive(files, (0..files.len() as u32).collect(), checkout, context, &mut reading)?;
        }
        None => derive::derive(files, checkout, context, &mut reading)?,
    }
    Ok(reading)
}

/// What the files at these positions hold as they are written. It has no sources yet.
pub fn parse_files<'a>(
    files: &'a [File],
    positions: impl Iterator<Item = usize>,
    checkout: &Checkout,
    context: &Context,
) -> Result<Reading<'a>, Error> {
    let numbered: Vec<(u32, &File)> = positions.filter_map(|at| Some((at as u32, files.get(at)?))).collect();
    if let Some((_, file)) = numbered.iter().find(|(_, file)| file.text.len() > MAX_FILE_BYTES) {
        return Err(Error::limit(format!("{}: {}", file.path, Limit::FileSize.describe())));
    }
    let is_asked = |file: &File| !checkout.context.contains(&file.path);
    let is_alone = files.iter().filter(|file| is_asked(file)).take(2).count() == 1;
    let documents = parallel::map(&numbered, |(index, file)| {
        if is_asked(file) {
            return documents(*index, file, is_alone)
                .map_err(|limit| Error::limit(format!("{}: {}", file.path, limit.describe())));
        }
        Ok(context_documents(*index, file))
    });
    let documents: Vec<Vec<Document>> = documents.into_iter().collect::<Result<_, _>>()?;
    let documents: Vec<Document> = documents.into_iter().flatten().collect();
    let harvests = parallel::map(&documents, |document| document.read(context));
    if context.memory.is_spent() {
        return Err(Error::limit(context.memory.describe_limit()));
    }

    let wide = numbered.iter().filter(|(_, file)| is_wide(&file.text));
    let mut reading = Reading {
        files: files
            .iter()
            .map(|file| ReadFile { file, lines: OnceLock::new(), shared: Vec::new() })
            .collect(),
        objects: Vec::with_capacity(documents.len()),
        notices: wide
            .map(|(index, file)| Notice::malformed(*index, &file.text, 0, &Cause::WideEncoding))
            .collect(),
        sources: Vec::new(),
        builds: Builds::default(),
    };
    for (document, harvest) in documents.iter().zip(harvests) {
        let Some(read) = reading.files.get_mut(document.file as usize) else { continue };
        let harvest = match harvest {
            Ok(harvest) => harvest,
            Err(_) if !is_asked(read.file) => continue,
            Err(limit) => return Err(refusal(read.file, document.range.start, limit)),
        };
        read.shared.extend(disjoint(harvest.shared));
        reading.objects.extend(harvest.objects);
        reading.notices.extend(harvest.notices);
    }
    reading.notices.sort_by_key(|notice| notice.file);
    Ok(reading)
}

/// A file that is given alone is meant to be a manifest, whatever it looks like.
pub fn documents(index: u32, file: &File, is_alone: bool) -> Result<Vec<Document<'_>>, Limit> {
    let text = file.text.as_str();
    if !(looks_like_manifests(text)
        || derive::is_kustomization(&file.path)
        || is_alone && !file.path.ends_with(".json") && !is_wide(text))
    {
        return Ok(Vec::new());
    }
    let is_ytt = template::is_ytt(text);
    let ranges = split::documents_within_limits(text)?;
    Ok(ranges.into_iter().map(|range| Document { file: index, text, range, is_ytt }).collect())
}

/// Of a file that nobody asked to check, those that may start a build or give it variables. The others are read
/// when a build needs them.
fn context_documents(index: u32, file: &File) -> Vec<Document<'_>> {
    if !mentions_carrier(&file.text) && !file.text.contains("ConfigMap") && !file.text.contains("Secret") {
        return Vec::new();
    }
    let mut all = documents(index, file, false).unwrap_or_default();
    all.retain(|document| {
        let text = slice(document.text, document.range.clone());
        match Header::at_margin(text) {
            Header { kind: Some("ConfigMap" | "Secret"), .. } => !template::is_helm(text),
            Header { api_version: Some(version), kind: Some(kind) } if !kind.ends_with("List") => {
                is_carrier(split_api_version(version).0, kind)
            }
            _ => mentions_carrier(text),
        }
    });
    all
}

pub fn refusal(file: &File, offset: usize, limit: Limit) -> Error {
    if matches!(limit, Limit::TotalExpansion | Limit::Memory) {
        return Error::limit(limit.describe());
    }
    let (line, _) = LineIndex::new(&file.text).position(super::lines::skip_trivia(&file.text, offset));
    Error::limit(format!("{}:{line}: {}", file.path, limit.describe()))
}

pub fn by_folder(files: &[File]) -> Vec<Source> {
    let mut folders = FxHashMap::default();
    let source = |(index, file): (u32, &File)| Source {
        folder: *folders.entry(paths::normal(paths::folder(&file.path))).or_insert(index),
        file: index,
    };
    (0..).zip(files).map(source).collect()
}

pub fn disjoint(mut spans: Vec<Span>) -> Vec<Span> {
    spans.sort_unstable_by_key(|span| span.start);
    spans.dedup_by(|next, kept| {
        let overlaps = next.start < kept.end;
        kept.end = if overlaps { kept.end.max(next.end) } else { kept.end };
        overlaps
    });
    spans
}
