use std::io::Write;
use std::os::fd::AsRawFd;
use std::path::{Path, PathBuf};
use std::sync::mpsc;
use std::time::Duration;

use gpuvision_formats::Result;
use gpuvision_formats::atoms::{self, Atoms, Trajectory, Wanted};
use gpuvision_formats::points::{self, Format};

use crate::atoms::{read_as, wanted};
use crate::dumps::DUMP;
use crate::{assert_refused, gzip, with_files};

/// A frame of two atoms in each form.
const FRAMES: [&str; 6] = [
    DUMP,
    "2\nLattice=\"2 0 0 0 2 0 0 0 2\"\nC 0.5 1 1\nH 1 1 1.5\n",
    "2\nwater, 1 bar\nC 0.5 1 1\nH 1 1 1.5\n",
    "2\r\n\r\nC 0.5 1 1\r\nH 1 1 1.5\r\n",
    "2\n17\nC 0.5 1 1\nH 1 1 1.5\n",
    "2\n0.5 1 1\n1 1 1.5\n",
];

fn open(path: &Path) -> Trajectory {
    Trajectory::open(path, &Wanted::default()).unwrap()
}

fn frames(bytes: impl AsRef<[u8]>) -> Vec<Result<Atoms>> {
    with_files(&[("run", bytes.as_ref())], |path| open(path).map(|it| it?.read()).collect())
}

fn alone(frame: &str) -> Atoms {
    read_as("frame", frame, &Wanted::default()).unwrap()
}

/// Has `read` read a pipe that holds these bytes, which stays open if it is to be live.
fn with_pipe<T: Send + 'static>(bytes: &[u8], is_live: bool, read: fn(&Path) -> T) -> T {
    let ((reader, mut writer), (sender, outcome)) = (std::io::pipe().unwrap(), mpsc::channel());
    writer.write_all(bytes).unwrap();
    let _open = is_live.then_some(writer);
    let path = PathBuf::from(format!("/proc/self/fd/{}", reader.as_raw_fd()));
    std::thread::spawn(move || sender.send(read(&path)).is_ok());
    outcome.recv_timeout(Duration::from_secs(60)).expect("it waits for more")
}

#[test]
fn each_frame_is_read_as_if_it_were_alone() {
    for first in FRAMES {
        let last = first.replace("1.5", "1.75").replace("-1 3", "-2 3");
        let text = format!("{first}{first}\n{last}\n\n");
        let found: Vec<_> = frames(&text).into_iter().map(Result::unwrap).collect();
        assert_eq!(found, [alone(first), alone(first), alone(&last)]);
        with_files(&[("run", text.as_bytes())], |path| {
            assert_eq!((open(path).likely_count(), open(path).is_live()), (Some(3), false));
            let cause = format!("line {}: a second frame", first.lines().count() + 1);
            assert_refused(atoms::read(path, &Wanted::default()), &cause);
        });
        let lone =
            with_files(&[("run", &gzip(first.as_bytes()))], |path| open(path).likely_count());
        assert_eq!(lone, Some(1));
    }
}

#[test]
fn named_columns_serve_for_each_frame() {
    let text = "1\nAtoms. Timestep: 0\n3 0.5 1 1\n2\nAtoms. Timestep: 9\n3 0.5 1 1\n4 1 1 1.5\n";
    let lens: Vec<_> = with_files(&[("a.xyz", text.as_bytes())], |path| {
        let frames = Trajectory::open(path, &wanted("type,x,y,z", "")).unwrap();
        frames.map(|frame| frame.unwrap().read().unwrap().positions.len()).collect()
    });
    assert_eq!(lens, [1, 2]);
}

#[test]
fn a_cut_leaves_the_whole_frames_and_an_error() {
    for frame in FRAMES {
        // A cut within the last number cannot be seen.
        for len in 1..frame.rfind(' ').unwrap() {
            let mut found = frames(frame.repeat(2) + &frame[..len]);
            assert!(found.pop().unwrap().is_err(), "{:?}", &frame[..len]);
            assert!(found.len() == 2 && found.iter().all(Result::is_ok), "{:?}", &frame[..len]);
        }
    }
    let whole = gzip(DUMP.repeat(100).as_bytes());
    let mut found = frames(&whole[..whole.len() - 20]);
    assert_refused(found.pop().unwrap(), "cut short");
    assert!(found.len() > 50 && found.iter().all(Result::is_ok));
}

#[test]
fn errors_have_the_files_line_numbers() {
    let long = DUMP.replace("\n2\n", "\n100002\n") + &"Fe 1 0 0 0 1 5\n".repeat(100_000);
    let broken = long.replace("\n100002\n", "\n100003\n") + "Fe 1 0 ? 0 1 5\n";
    let short = DUMP.replace("\n2\n", "\n3\n");
    let mut found = frames([&long, &broken, DUMP, &short, DUMP].concat()).into_iter();
    assert_eq!(found.next().unwrap().unwrap().positions.len(), 100_002);
    assert_refused(found.next().unwrap(), "line 200023: \"?\"");
    assert_eq!(found.next().unwrap().unwrap(), alone(DUMP));
    assert_refused(found.next().unwrap(), "line 200038: the count is 3, but 2 rows");
    assert!(found.next().is_none());
}

#[test]
fn a_long_frame_may_have_any_line_ends_and_gaps() {
    let rows = "C 1 2 3\r\nC 1 2 3\rC 1 2 3\n \nC 1 2 3\n# a note\n".repeat(5000);
    let frame = format!("20000\nLattice=\"4 4 4\"\n{rows}");
    let text = frame.repeat(2) + "1\nLattice=1\n";
    let mut found = frames(text);
    assert_refused(found.pop().unwrap(), "line 60006: Lattice");
    assert!(found.into_iter().all(|it| it.unwrap().positions == [[1.0, 2.0, 3.0]; 20_000]));
}

#[test]
fn a_pipe_gives_a_frame_without_waiting_for_the_next() {
    for frame in FRAMES {
        for bytes in [frame.repeat(2).into_bytes(), gzip(frame.as_bytes()).repeat(2)] {
            let second = with_pipe(&bytes, true, |path| {
                let mut frames = open(path);
                assert_eq!((frames.is_live(), frames.likely_count()), (true, None));
                frames.nth(1).unwrap()
            });
            assert_eq!(second.unwrap().read().unwrap(), alone(frame));
            let lone = with_pipe(&bytes, true, |path| atoms::read(path, &Wanted::default()));
            assert_refused(lone, "--frames");
        }
    }
    let long = DUMP.replace("\n2\n", "\n302\n") + &"Fe 1 0 0 0 1 5\n".repeat(300);
    let first = with_pipe(long.as_bytes(), true, |path| open(path).next().unwrap());
    assert_eq!(first.unwrap().read().unwrap(), alone(&long));
    let extra = format!("{DUMP}Fe 1 0 0 0 1 5\n");
    let second = with_pipe(extra.as_bytes(), true, |path| open(path).nth(1).unwrap().map(drop));
    assert_refused(second, "line 12: more follows the 2 rows that line 4 counts");
}

#[test]
fn a_pipe_may_hold_points_of_any_format() {
    for &(_, format) in Format::EXTENSIONS {
        let mut bytes = Vec::new();
        points::write(&mut bytes, format, &[[1.0, 2.0, 3.5]]).unwrap();
        let atoms = with_pipe(&bytes, false, |path| atoms::read(path, &Wanted::default()));
        assert_eq!(atoms.unwrap().positions, [[1.0, 2.0, 3.5]]);
    }
}
