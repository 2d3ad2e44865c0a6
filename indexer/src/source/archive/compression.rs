//! Undoes the compression of a tar file.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};

type Input = BufReader<File>;

/// How a tar file is compressed.
#[derive(Clone, Copy)]
pub enum Compression {
    Bzip2,
    Gzip,
    Xz,
    Zstd,
}

impl Compression {
    /// That of a file which begins with `start`.
    pub fn of(start: &[u8]) -> Option<Self> {
        match start {
            [b'B', b'Z', b'h', ..] => Some(Self::Bzip2),
            [0x1F, 0x8B, ..] => Some(Self::Gzip),
            [0xFD, b'7', b'z', b'X', b'Z', 0, ..] => Some(Self::Xz),
            // The second is a frame to skip, which `pzstd` writes first.
            [0x28, 0xB5, 0x2F, 0xFD, ..] | [0x50..=0x5F, 0x2A, 0x4D, 0x18, ..] => Some(Self::Zstd),
            _ => None,
        }
    }

    fn open(self, input: Input) -> io::Result<Stream> {
        Ok(match self {
            Self::Bzip2 => Stream::Bzip2(bzip2::bufread::BzDecoder::new(input)),
            Self::Gzip => Stream::Gzip(Box::new(flate2::bufread::GzDecoder::new(input))),
            Self::Xz => Stream::Xz(Box::new(lzma_rust2::XzReader::new(input, false))),
            Self::Zstd => Stream::Zstd(zstd::Decoder::with_buffer(input)?.single_frame()),
        })
    }
}

/// A decoder that stops at the end of one stream.
enum Stream {
    Bzip2(bzip2::bufread::BzDecoder<Input>),
    Gzip(Box<flate2::bufread::GzDecoder<Input>>),
    Xz(Box<lzma_rust2::XzReader<Input>>),
    Zstd(zstd::Decoder<'static, Input>),
}

impl Stream {
    fn decoder(&mut self) -> &mut dyn Read {
        match self {
            Self::Bzip2(decoder) => decoder,
            Self::Gzip(decoder) => decoder,
            Self::Xz(decoder) => decoder,
            Self::Zstd(decoder) => decoder,
        }
    }

    fn into_rest(self) -> Input {
        match self {
            Self::Bzip2(decoder) => decoder.into_inner(),
            Self::Gzip(decoder) => decoder.into_inner(),
            Self::Xz(decoder) => decoder.into_inner(),
            Self::Zstd(decoder) => decoder.finish(),
        }
    }
}

/// The content of all a file's streams. Parallel compressors write many, and bsdtar pads the last
/// with zeros when it writes to a pipe.
pub struct Decompressed {
    compression: Compression,
    stream: Option<Stream>,
}

impl Decompressed {
    /// Starts at the first stream.
    pub fn new(input: Input, compression: Compression) -> io::Result<Self> {
        Ok(Self { compression, stream: Some(compression.open(input)?) })
    }
}

impl Read for Decompressed {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while let Some(stream) = &mut self.stream {
            let length = stream.decoder().read(buffer)?;
            if length > 0 || buffer.is_empty() {
                return Ok(length);
            }
            let mut rest = self.stream.take().expect("it was just read").into_rest();
            while let zeros @ 1.. = rest.fill_buf()?.iter().take_while(|&&byte| byte == 0).count() {
                rest.consume(zeros);
            }
            if !rest.fill_buf()?.is_empty() {
                self.stream = Some(self.compression.open(rest)?);
            }
        }
        Ok(0)
    }
}
