//! Which files hold each blob.

use concord_model::{BlobId, FileId, Id};

/// All files, sorted by their blobs. A search turns many blobs into files, and so reads it in order.
pub struct Copies {
    files: Vec<FileId>,
    /// Where each blob's files start, and where the last one's end.
    starts: Vec<u32>,
}

impl Copies {
    /// `file_blobs` has the blob of each file, and each is below `blob_count`.
    pub fn new(file_blobs: &[BlobId], blob_count: usize) -> Self {
        // A counting sort: each entry is first a count, then an end, and at last a start.
        let mut starts = vec![0; blob_count + 1];
        file_blobs.iter().for_each(|blob| starts[blob.index()] += 1);
        (1..starts.len()).for_each(|at| starts[at] += starts[at - 1]);
        let mut files = vec![FileId(0); file_blobs.len()];
        for (file, blob) in file_blobs.iter().enumerate().rev() {
            starts[blob.index()] -= 1;
            files[starts[blob.index()] as usize] = FileId::from_index(file);
        }
        Self { files, starts }
    }

    /// All blobs are below this number.
    pub fn blob_count(&self) -> usize {
        self.starts.len() - 1
    }

    /// The files that hold `blob`, in order.
    pub fn of(&self, blob: BlobId) -> &[FileId] {
        &self.files[self.starts[blob.index()] as usize..self.starts[blob.index() + 1] as usize]
    }
}
