//! Builds archives for tests, including archives with paths that ordinary tools refuse to write.

use std::io::{Cursor, Write};

use flate2::Compression;
use flate2::write::GzEncoder;
use tar::EntryType;
use zip::write::SimpleFileOptions;

/// One entry of an archive. The first field is the entry's path.
pub enum Member<'a> {
    File(&'a str, &'a dyn AsRef<[u8]>),
    /// A symbolic link, with its target.
    Link(&'a str, &'a str),
    HardLink(&'a str, &'a str),
}

/// Returns a zip of these members. No file in it is executable.
pub fn zip(members: &[Member]) -> Vec<u8> {
    let options = SimpleFileOptions::default().compression_level(Some(1));
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for member in members {
        match *member {
            Member::File(name, content) => {
                zip.start_file(name, options).unwrap();
                zip.write_all(content.as_ref()).unwrap();
            }
            Member::Link(name, target) => zip.add_symlink(name, target, options).unwrap(),
            Member::HardLink(..) => panic!("a zip has no hard links"),
        }
    }
    zip.finish().unwrap().into_inner()
}

pub fn tar(members: &[Member]) -> Vec<u8> {
    let mut tar = tar::Builder::new(Vec::new());
    for member in members {
        let (name, kind, target, content) = match *member {
            Member::File(name, content) => (name, EntryType::Regular, "", content.as_ref()),
            Member::Link(name, target) => (name, EntryType::Symlink, target, &[][..]),
            Member::HardLink(name, target) => (name, EntryType::Link, target, &[][..]),
        };
        tar.append(&tar_header(name, kind, target, content.len() as u64), content).unwrap();
    }
    tar.into_inner().unwrap()
}

pub fn tar_header(name: &str, kind: EntryType, target: &str, size: u64) -> tar::Header {
    let mut header = tar::Header::new_gnu();
    // The setters refuse paths that lead outside.
    header.as_old_mut().name[..name.len()].copy_from_slice(name.as_bytes());
    header.as_old_mut().linkname[..target.len()].copy_from_slice(target.as_bytes());
    header.set_entry_type(kind);
    header.set_mode(0o644);
    header.set_size(size);
    header.set_cksum();
    header
}

pub fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}
