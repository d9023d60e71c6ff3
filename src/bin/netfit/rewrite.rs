//! Replaces a file's text at one stroke, or not at all.

use std::fs::Metadata;
use std::io::Write;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};
use netfit::api::File;

use crate::files;

/// `file` is what was read. Its encoding, permissions and owner stay, and a link to it stays a link.
pub fn replace(file: &File, text: &str) -> Result<()> {
    ensure!(file.path != files::STDIN, "--fix needs a file to write to; --diff shows the edits");
    let metadata = std::fs::metadata(&file.path)?;
    ensure!(metadata.is_file(), "it is not a regular file");
    ensure!(!metadata.permissions().readonly(), "it is read-only");
    let path = Path::new(&file.path).canonicalize()?;
    // A rename asks only for the folder's permission.
    std::fs::OpenOptions::new().write(true).open(&path)?;

    let old = files::bytes(&path)?;
    ensure!(files::decode(&old) == file.text, "it changed while netfit was running");
    ensure!(
        encode_like(&old, &file.text) == old,
        "it is not valid UTF-8, and writing it would change other bytes"
    );

    let mut new = tempfile::NamedTempFile::new_in(path.parent().context("it is in no folder")?)?;
    new.write_all(&encode_like(&old, text))?;
    keep_owner(new.as_file(), &metadata).context("its owner could not be kept")?;
    new.as_file().set_permissions(metadata.permissions())?;
    new.as_file().sync_all()?;
    new.persist(&path)?;
    Ok(())
}

/// encoding_rs reads UTF-16, but does not write it.
fn encode_like(old: &[u8], text: &str) -> Vec<u8> {
    let (encoding, mark_length) = Encoding::for_bom(old).unwrap_or((UTF_8, 0));
    let mut bytes = old[..mark_length].to_vec();
    if encoding == UTF_16LE {
        bytes.extend(text.encode_utf16().flat_map(u16::to_le_bytes));
    } else if encoding == UTF_16BE {
        bytes.extend(text.encode_utf16().flat_map(u16::to_be_bytes));
    } else {
        bytes.extend(text.bytes());
    }
    bytes
}

#[cfg(unix)]
fn keep_owner(new: &std::fs::File, old: &Metadata) -> std::io::Result<()> {
    use std::os::unix::fs::{MetadataExt, fchown};
    fchown(new, Some(old.uid()), Some(old.gid()))
}

#[cfg(not(unix))]
fn keep_owner(_: &std::fs::File, _: &Metadata) -> std::io::Result<()> {
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_that_changed_meanwhile_is_left_alone() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("a.yaml");
        std::fs::write(&path, "a: 1\n").unwrap();
        let read = files::read(&path).unwrap();
        std::fs::write(&path, "a: 2\n").unwrap();

        assert_eq!(replace(&read, "a: 3\n").unwrap_err().to_string(), "it changed while netfit was running");
        assert_eq!(std::fs::read_to_string(&path).unwrap(), "a: 2\n");
    }
}
