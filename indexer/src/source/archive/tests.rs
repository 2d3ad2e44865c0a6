//! Archives as other systems write them, each taken all the way into an index.

use std::io::{Cursor, Write};

use concord_model::{Listing, NoteKind};
use concord_store::Snapshot;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, System, ZipWriter};

use crate::{Silent, Source, SourceOptions, index_sources};

const DOUBLE: &[u8] = b"\x00\x05\x16\x07\x00\x02\x00\x00";

/// The paths in the tree and then its notes, or why the archive was refused.
fn indexed(name: &str, bytes: &[u8], encoding: Option<&str>) -> Vec<String> {
    let folder = tempfile::tempdir().unwrap();
    let (archive, index) = (folder.path().join(name), folder.path().join("index"));
    std::fs::write(&archive, bytes).unwrap();
    let options =
        SourceOptions { encoding: encoding.map(String::from), ..SourceOptions::default() };
    let report =
        index_sources(&index, &[Source::new(&archive, &options).unwrap()], &Silent).unwrap();
    let snapshot = Snapshot::open(&index).unwrap();
    let Some(tree) = snapshot.trees().first() else { return vec!["refused".into()] };
    let paths = (0..tree.catalog.entries.len()).map(|index| tree.catalog.path(index).into());
    let notes = report.trees[0].notes.iter().filter(|note| note.kind != NoteKind::Binary);
    paths.chain(notes.map(ToString::to_string)).collect()
}

fn tar(members: &[(u8, &str, &[u8])]) -> Vec<u8> {
    let mut archive = tar::Builder::new(Vec::new());
    for &(kind, path, bytes) in members {
        let mut header = tar::Header::new_ustar();
        header.set_entry_type(tar::EntryType::new(kind));
        header.set_size(bytes.len() as u64);
        archive.append_data(&mut header, path, bytes).unwrap();
    }
    archive.into_inner().unwrap()
}

fn zip(system: System, members: &[(&str, CompressionMethod, &[u8])]) -> Vec<u8> {
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    for &(path, method, bytes) in members {
        let options = SimpleFileOptions::default().system(system).compression_method(method);
        archive.start_file(path, options).unwrap();
        archive.write_all(bytes).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

/// Overwrites each `from` with `to`, which is as long.
fn patch(bytes: &mut [u8], from: &[u8], to: &[u8]) {
    for at in memchr::memmem::find_iter(bytes, from).collect::<Vec<_>>() {
        bytes[at..][..to.len()].copy_from_slice(to);
    }
}

#[test]
fn what_macos_adds_is_left_out() {
    let members = [
        (b'0', "._p", DOUBLE),
        (b'0', ".DS_Store", b"Bud1"),
        (b'0', "p/._a.c", DOUBLE),
        (b'0', "p/._own", b"text"),
        (b'0', "p/a.c", b""),
    ];
    assert_eq!(indexed("x.tar", &tar(&members), None), ["._own", "a.c"]);
    let stored = CompressionMethod::Stored;
    let members = [("p/a.c", stored, &b""[..]), ("__MACOSX/p/._a.c", stored, DOUBLE)];
    assert_eq!(indexed("x.zip", &zip(System::Unix, &members), None), ["a.c"]);
}

#[test]
fn any_compression_is_read_in_pieces_with_padding_and_under_any_name() {
    let plain = tar(&[(b'0', "p/a.c", b"int a;"), (b'0', "p/b.c", b"int b;")]);
    type Compress = fn(&[u8]) -> Vec<u8>;
    let compressors: [Compress; 3] = [
        |bytes| zstd::encode_all(bytes, 1).unwrap(),
        |bytes| {
            let mut encoder = flate2::write::GzEncoder::new(Vec::new(), Default::default());
            encoder.write_all(bytes).and_then(|()| encoder.finish()).unwrap()
        },
        |bytes| {
            let mut encoder = bzip2::write::BzEncoder::new(Vec::new(), Default::default());
            encoder.write_all(bytes).and_then(|()| encoder.finish()).unwrap()
        },
    ];
    for compress in compressors {
        let whole: Vec<u8> = plain.chunks(700).flat_map(compress).collect();
        assert_eq!(indexed("x.tgz", &[&whole[..], &[0; 10_001]].concat(), None), ["a.c", "b.c"]);
        assert_eq!(indexed("x.tgz", &whole[..whole.len() - 3], None), ["refused"]);
    }
    assert_eq!(indexed("x.zip", &plain, None), ["a.c", "b.c"]);
}

#[test]
fn an_odd_member_of_a_tar_costs_only_itself() {
    let members = [
        (b'V', "label", &b""[..]),
        (b'0', "p/old-style/", b""),
        (b'x', "header", b"30 GNU.sparse.name=p/disk.img\n"),
        (b'0', "p/GNUSparseFile.7/disk.img", b"0\n"),
        (b'6', "p/pipe", b""),
        (b'0', "p/a.c", b""),
    ];
    assert_eq!(
        indexed("x.tar", &tar(&members), None),
        [
            "a.c",
            "disk.img: skipped: it is a sparse file",
            "pipe: skipped: it is a pipe, socket or device"
        ]
    );
}

#[test]
fn names_from_windows_are_decoded_and_parted_by_backslashes() {
    let members =
        [r"p\empty\", r"p\src\##.c"].map(|path| (path, CompressionMethod::Stored, &b""[..]));
    let with_name = |system, name: &[u8]| {
        let mut bytes = zip(system, &members[usize::from(system == System::Unix)..]);
        patch(&mut bytes, b"##.c", name);
        bytes
    };
    assert_eq!(indexed("x.zip", &with_name(System::Dos, b"t\x82"), Some("latin1")), ["src/té.c"]);
    assert_eq!(indexed("x.zip", &with_name(System::Dos, "é".as_bytes()), None), ["src/é.c"]);
    // The second byte of this character is a backslash.
    assert_eq!(indexed("x.zip", &with_name(System::Dos, b"\x95\x5C"), Some("sjis")), ["src/表.c"]);
    assert_eq!(indexed("x.zip", &with_name(System::Unix, b"ab"), None), [r"p\src\ab.c"]);
}

#[test]
fn an_odd_member_of_a_zip_costs_only_itself() {
    use CompressionMethod::{Bzip2, Stored, Zstd};

    let members = [("p/a.c", Bzip2), ("p/b.c", Zstd), ("p/odd.c", Stored), ("p/locked.c", Stored)];
    let mut members = members.map(|(path, method)| (path, method, &b"int a;"[..])).to_vec();
    members.push(("p/torn.c", Stored, b"whole"));
    let mut bytes = zip(System::Unix, &members);
    patch(&mut bytes, b"whole", b"WHOLE");
    // The central directory has a member's flags 38 bytes before its name, and its method 36.
    for (name, distance, value) in [("p/locked.c", 38, 1), ("p/odd.c", 36, 98)] {
        let at = memchr::memmem::rfind(&bytes, name.as_bytes()).unwrap();
        bytes[at - distance] = value;
    }
    let found = indexed("x.zip", &bytes, None);
    assert!(found[2].starts_with("torn.c: unreadable"), "{found:?}");
    assert_eq!(found[..2], ["a.c", "b.c"]);
    assert_eq!(
        found[3..],
        [
            "locked.c: skipped: it is encrypted",
            "odd.c: skipped: its method of compression, Ppmd, is not built in"
        ]
    );
}
