//! Grey frames as the bytes of a video.

use ndarray::Array2;

/// The header of a Y4M stream of frames like this one.
pub fn y4m_header(frame: &Array2<u8>) -> Vec<u8> {
    format!("YUV4MPEG2 W{} H{} F25:1 Ip A1:1 Cmono\n", frame.ncols(), frame.nrows()).into_bytes()
}

/// One frame of such a stream.
pub fn y4m_frame(frame: &Array2<u8>) -> Vec<u8> {
    b"FRAME\n".iter().chain(frame).copied().collect()
}

/// A whole stream. Panics if there are no frames.
pub fn y4m(frames: &[Array2<u8>]) -> Vec<u8> {
    [y4m_header(&frames[0]), frames.iter().flat_map(y4m_frame).collect()].concat()
}
