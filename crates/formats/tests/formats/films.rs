use std::path::Path;

use gpuvision_formats::volume::Selection;
use gpuvision_formats::{Film, Input, Purpose, Request, Result};
use gpuvision_samples::{Sample, with_samples};
use image::ExtendedColorType::L8;
use image::ImageFormat;
use image::codecs::jpeg::JpegEncoder;
use ndarray::{Array3, array};
use tiff::tags::Tag;

use crate::npy::npy;
use crate::tiff::{RGB, four_pages, tiff};
use crate::{assert_refused, gzip, images, select, with_files};

type Values = Vec<u32>;

fn request(purpose: Purpose, axes: &str) -> Request {
    Request { selection: Selection { axes: axes.parse().ok(), ..Selection::default() }, purpose }
}

fn values(input: Input, purpose: Purpose) -> Result<Values> {
    let samples = match purpose {
        Purpose::Picture => input.picture()?.samples,
        Purpose::Mask => input.mask()?.image.samples,
        _ => input.volume()?.samples,
    };
    Ok(with_samples!(samples, array => array.iter().map(|value| value.to_f64() as u32).collect()))
}

fn frames_at(path: &Path, purpose: Purpose, axes: &str) -> Result<Vec<Values>> {
    Film::open(path, request(purpose, axes))?.map(|frame| values(frame?, purpose)).collect()
}

fn frames(bytes: &[u8], purpose: Purpose, axes: &str) -> Result<Vec<Values>> {
    with_files(&[("film", bytes)], |path| frames_at(path, purpose, axes))
}

fn pictures(bytes: &[u8]) -> Result<Vec<Values>> {
    frames(bytes, Purpose::Picture, "")
}

fn png(value: u8) -> Vec<u8> {
    let mut bytes = Vec::new();
    gpuvision_formats::image::write_png(&mut bytes, array![[[value]]].view()).unwrap();
    bytes
}

/// A JPEG of one pixel, with these segments after its first marker.
fn jpeg(segments: &[(u8, &[u8])]) -> Vec<u8> {
    let mut bytes = Vec::new();
    JpegEncoder::new(&mut bytes).encode(&[128], 1, 1, L8).unwrap();
    let framed = |&(marker, data): &(u8, &[u8])| {
        [&[0xff, marker][..], &(data.len() as u16 + 2).to_be_bytes(), data].concat()
    };
    bytes.splice(2..2, segments.iter().flat_map(framed));
    bytes
}

#[test]
fn every_sampling_of_y4m_gives_its_y_plane_and_its_white() {
    // The bytes of the other planes of a 3 x 1 frame.
    let spaces = [
        ("Cmono", 0, 8),
        ("", 4, 8),
        ("C411", 2, 8),
        ("C444alpha", 9, 8),
        ("Cmono16", 0, 16),
        ("C422p10", 8, 10),
        ("XYSCSS=444P12", 12, 12),
    ];
    for (space, others, bits) in spaces {
        let plane = |first: u8| {
            (first..first + 3)
                .flat_map(move |it| [it, 0].into_iter().take(1 + usize::from(bits > 8)))
        };
        let frame = |mark: &str, first| {
            mark.bytes().chain(plane(first)).chain(vec![99; others]).collect::<Vec<_>>()
        };
        let header = format!("YUV4MPEG2 H1 W3 {space} XCOLORRANGE=LIMITED\n").into_bytes();
        let bytes = [header, frame("FRAME\n", 1), frame("FRAME Xt=1\n", 4)].concat();
        assert_eq!(pictures(&bytes).unwrap(), [[1, 2, 3], [4, 5, 6]], "{space}");
        let first =
            |path: &Path| Film::open(path, Purpose::Picture.of_whole())?.next().unwrap()?.picture();
        assert_eq!(
            with_files(&[("film", &bytes)], first).unwrap().full_scale,
            f64::from((1 << bits) - 1)
        );
    }
    assert_refused(pictures(b"YUV4MPEG2 W1 H1 C420p32\n"), "420p32 is not supported");
    assert_refused(pictures(b"YUV4MPEG2 W1 H1 C422p10\nFRAME\nyyuv"), "-pix_fmt gray16le");
    assert_refused(pictures(b"YUV4MPEG2 W1\n"), "no whole number for H");
    assert_refused(
        pictures(b"YUV4MPEG2 W1 H1 Cmono\nFRAME\n12FRAME\n3"),
        "does not start with FRAME",
    );
}

#[test]
fn pictures_of_every_kind_may_follow_each_other() {
    let parts: [&[u8]; 7] = [
        b"P5 # one\n2 1 255\n\nP",
        b"P2 2 1 9\n3\n4\n# two\n",
        b"P1 2 1 10",
        &png(7),
        b"P4 2 1\n\x40\r\n",
        b"P7\nWIDTH 1\nHEIGHT 1\nDEPTH 2\nMAXVAL 300\nTUPLTYPE GRAYSCALE_ALPHA\nENDHDR\n\x01\0\0\x02",
        b"P3 1 1 255 1 2 3",
    ];
    let expected: [&[u32]; 7] = [&[10, 80], &[3, 4], &[0, 1], &[7], &[1, 0], &[256, 2], &[1, 2, 3]];
    assert_eq!(pictures(&parts.concat()).unwrap(), expected);
}

#[test]
fn a_stream_that_is_cut_anywhere_has_its_whole_frames_and_then_an_error() {
    let array = npy("|u1", "False", "(2, 1, 5)", &[1, 1, 1, 1, 1, 2, 2, 2, 2, 2]);
    let streams: [(&[u8], &[u8]); 4] = [
        (b"YUV4MPEG2 W1 H1 C444\nFRAME\n123", b"FRAME\n456"),
        (b"P5 1 1 255\n1", b"P5 2 1 255\n45"),
        (&png(1), &png(2)),
        array.split_at(array.len() - 5),
    ];
    for (first, second) in streams {
        for len in 1..second.len() {
            let outcomes = with_files(&[("film", &[first, &second[..len]].concat())], |path| {
                Film::open(path, Purpose::Picture.of_whole())
                    .unwrap()
                    .map(|it| it.is_ok())
                    .collect::<Vec<_>>()
            });
            assert_eq!(outcomes, [true, false], "{len} bytes of {second:?}");
        }
    }
}

#[test]
fn a_second_picture_is_never_dropped_but_other_bytes_may_trail_a_lone_one() {
    for picture in [&png(1), &b"P5 1 1 255\n\x01"[..]] {
        assert_refused(images::read(&picture.repeat(2)), "--frames");
        assert!(images::read(&[picture, b"\nsaved by a camera"].concat()).is_ok());
        assert_refused(pictures(&[picture, b"damage", picture].concat()), "not a PNM or PNG");
    }
    let both = [png(1), png(2)].concat();
    assert_eq!(select(&both, Some(1), None).unwrap().samples, array![[[2_u8]]].into());
    assert_refused(select(&both, Some(2), None), "0 to 1");
}

#[test]
fn a_second_file_of_a_format_that_has_no_streams_is_refused() {
    let encoded = |format| {
        let mut out = std::io::Cursor::new(Vec::new());
        image::GrayImage::new(3, 2).write_to(&mut out, format).map(|()| out.into_inner()).unwrap()
    };
    let (bmp, webp) = (encoded(ImageFormat::Bmp), encoded(ImageFormat::WebP));
    let (array, page) = (npy("|u1", "False", "(1, 2)", &[1, 2]), tiff("", &[&[1]], &[]));
    let pairs =
        [(&bmp, &bmp), (&webp, &webp), (&array, &array), (&page, &page), (&jpeg(&[]), &png(1))];
    for (first, second) in pairs.into_iter().chain([(&png(1), &bmp)]) {
        assert!(images::read(&[first, &b"\0\0 saved by a camera"[..]].concat()).is_ok());
        for padding in [&b""[..], b"\0\0\r\n"] {
            assert_refused(images::read(&[first, padding, second].concat()), "--frames");
        }
    }
}

#[test]
fn planes_behind_a_single_page_look_like_it_and_outlast_a_cut() {
    let negative = [(Tag::PhotometricInterpretation, &[0][..]), (Tag::StripOffsets, &[500])];
    let mut film = tiff("ImageJ=1\nimages=4\nframes=4", &[&[0]], &negative);
    film.resize(500 + 3, 5);
    let frames = with_files(&[("film", &film)], |path| {
        let film = Film::open(path, Purpose::Picture.of_whole()).unwrap();
        film.map(|frame| Some(frame.ok()?.picture().unwrap().palette?[5][0])).collect::<Vec<_>>()
    });
    assert_eq!(frames, [Some(250), Some(250), Some(250), None]);
}

#[test]
fn what_a_camera_appends_to_a_jpeg_is_no_second_picture() {
    let index = |class: u8| {
        let entries =
            [[0, 3, 0, 0], [0, class, 0, 2]].map(|kind| [&kind[..], &[0; 12]].concat()).concat();
        [&b"MPF\0MM\0\x2a\0\0\0\x08\0\x01\xb0\x02\0\x07\0\0\0\x20\0\0\0\x1a\0\0\0\0"[..], &entries]
            .concat()
    };
    let exif = (0xe1, &b"Exif\0\0MM\0\x2a\0\0\0\x08\0\0\0\0\0\0"[..]);
    let with_preview = [jpeg(&[exif, (0xe2, &index(1))]), jpeg(&[exif])].concat();
    let with_thumbnail = jpeg(&[(0xe1, &[exif.1, &jpeg(&[])].concat())]);
    for one in [&with_preview, &with_thumbnail, &[jpeg(&[exif]), jpeg(&[])].concat()] {
        assert_eq!(pictures(one).unwrap(), [[128]]);
        assert_refused(pictures(&one.repeat(2)), "ffmpeg -f mjpeg -i");
    }
    assert_refused(pictures(&jpeg(&[]).repeat(2)), "a stream of JPEGs");
    assert_refused(
        pictures(&[jpeg(&[(0xe2, &index(2))]), jpeg(&[])].concat()),
        "a stream of JPEGs",
    );
    assert_refused(pictures(&[jpeg(&[]), vec![0; 9]].concat().repeat(2)), "a stream of JPEGs");
    assert_refused(pictures(&[jpeg(&[exif]), jpeg(&[]).repeat(2)].concat()), "a stream of JPEGs");
    for head in [&b"\0\0\0\x18ftypisom"[..], b"\0\0\0\x01\x67", b"--x\r\nContent-type: image/jpeg"]
    {
        assert_refused(pictures(head), "ffmpeg -i");
    }
}

#[test]
fn an_array_has_the_same_frames_however_it_lies() {
    let film = Array3::from_shape_fn((2, 3, 5), |(t, y, x)| (100 * t + 10 * y + x) as u8);
    let expected: Vec<Values> =
        film.outer_iter().map(|it| it.iter().map(|&v| v.into()).collect()).collect();
    for (axes, order) in [("tyx", [0, 1, 2]), ("yxt", [1, 2, 0]), ("xty", [2, 0, 1])] {
        let stored = film.view().permuted_axes(order);
        let [by_rows, by_columns] =
            [stored, stored.t()].map(|it| it.iter().copied().collect::<Vec<_>>());
        let shape = format!("{:?}", stored.dim());
        let plain = npy("|u1", "False", &shape, &by_rows);
        for bytes in [gzip(&plain), plain, npy("|u1", "True", &shape, &by_columns)] {
            assert_eq!(frames(&bytes, Purpose::Intensities, axes).unwrap(), expected, "{axes}");
        }
    }
}

#[test]
fn unnamed_pages_and_first_axes_are_frames_only_where_pictures_are_wanted() {
    for bytes in [four_pages(""), npy("|u1", "False", "(4, 1, 1, 1)", &[0, 1, 2, 3])] {
        assert_eq!(pictures(&bytes).unwrap(), [[0], [1], [2], [3]]);
        assert_eq!(frames(&bytes, Purpose::Mask, "").unwrap().len(), 4);
        assert_refused(images::read(&bytes), "--frames");
    }
    assert_eq!(frames(&four_pages(""), Purpose::Intensities, "").unwrap(), [[0, 1, 2, 3]]);
    let slices = four_pages("ImageJ=1\nimages=4\nslices=4");
    assert_eq!(frames(&slices, Purpose::Mask, "").unwrap(), [[0, 1, 2, 3]]);
    assert_refused(pictures(&slices), "--axes tyx");
}

#[test]
fn axes_overrule_a_tiffs_description_inside_its_pages_too() {
    let series = four_pages("ImageJ=1\nimages=4\nslices=2\nframes=2");
    let read = |bytes: &[u8], axes| frames(bytes, Purpose::Intensities, axes);
    assert_eq!(read(&series, "").unwrap(), [[0, 1], [2, 3]]);
    assert_eq!(read(&series, "ztyx").unwrap(), [[0, 2], [1, 3]]);
    assert_eq!(frames(&series, Purpose::Picture, "ctyx").unwrap(), [[0, 2], [1, 3]]);
    assert_refused(read(&series, "tyx"), "names 3 axes, but it has 4");
    assert_eq!(frames(&series, Purpose::Overlay, "tyx").unwrap(), [[0, 1], [2, 3]]);

    assert_eq!(read(&tiff("", &[&[7, 8, 9]], &RGB), "yxt").unwrap(), [[7], [8], [9]]);
    let wide = tiff("", &[&[1, 2], &[3, 4]], &[(Tag::ImageWidth, &[2])]);
    assert_eq!(read(&wide, "yxt").unwrap(), [[1, 3], [2, 4]]);
}

#[test]
fn a_folders_pictures_may_be_frames() {
    with_files(&[("f10.png", &png(2)), ("f9.png", &png(1))], |first| {
        let read = |purpose, axes| frames_at(first.parent().unwrap(), purpose, axes).unwrap();
        assert_eq!(read(Purpose::Picture, ""), [[1], [2]]);
        assert_eq!(read(Purpose::Intensities, "tyx"), [[1], [2]]);
        assert_eq!(read(Purpose::Intensities, ""), [[1, 2]]);
    });
}
