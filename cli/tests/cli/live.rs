//! Frames that come through a pipe.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc;
use std::time::Duration;

use gpuvision_synthetic::films::{y4m, y4m_frame, y4m_header};

use crate::frames::discs;
use crate::sandbox::{Sandbox, column, kill, program};

fn between_pipes(sandbox: &Sandbox, arguments: &str) -> Child {
    let mut command = Command::new(program());
    command
        .args(arguments.split_whitespace())
        .args(["--device", "cpu", "-q"])
        .current_dir(sandbox.path("."));
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap()
}

#[test]
fn a_frames_rows_come_before_the_next_frame_and_outlast_a_signal() {
    let (sandbox, frames) = (Sandbox::with(&[]), discs(4));
    let mut child =
        between_pipes(&sandbox, "hough - --frames all -o table.csv -o - --format jsonl");
    let (mut pipe, out) =
        (child.stdin.take().unwrap(), BufReader::new(child.stdout.take().unwrap()));
    let (sender, lines) = mpsc::channel();
    std::thread::spawn(move || out.lines().try_for_each(|line| sender.send(line.unwrap())));

    pipe.write_all(&y4m_header(&frames[0])).unwrap();
    for (number, frame) in frames.iter().enumerate() {
        pipe.write_all(&y4m_frame(frame)).unwrap();
        for _ in 0..3 {
            assert!(
                lines
                    .recv_timeout(Duration::from_secs(60))
                    .unwrap()
                    .contains(&format!(r#""frame":{number},"#))
            );
        }
    }
    kill("INT", child.id());
    assert_eq!(child.wait().unwrap().code(), Some(130));
    assert_eq!(column(&sandbox.text("table.csv"), "frame").len(), 12);
}

#[test]
fn an_endless_source_ends_with_its_range_its_reader_or_its_refusal() {
    let (sandbox, frame) = (Sandbox::with(&[]), &discs(1)[0]);
    for (arguments, code) in [("--frames 2:4 -o table.csv", 0), ("--frames all", 0), ("", 1)] {
        let mut child = between_pipes(&sandbox, &format!("hough - {arguments}"));
        drop(child.stdout.take());
        let (mut pipe, bytes) = (child.stdin.take().unwrap(), y4m_frame(frame));
        pipe.write_all(&y4m_header(frame)).unwrap();
        assert!((0..100_000).any(|_| pipe.write_all(&bytes).is_err()), "{arguments}");
        assert_eq!(child.wait().unwrap().code(), Some(code), "{arguments}");
    }
    assert_eq!(column(&sandbox.text("table.csv"), "frame"), [2.0, 2.0, 2.0, 3.0, 3.0, 3.0]);
}

#[test]
fn a_source_that_stalls_does_not_keep_a_run_that_has_ended() {
    let (sandbox, frame) = (Sandbox::with(&[]), &discs(1)[0]);
    for (output, code) in [("-", 0), ("/dev/full", 1)] {
        let mut child = between_pipes(&sandbox, &format!("hough - --frames all -o {output}"));
        drop(child.stdout.take());
        let mut pipe = child.stdin.take().unwrap();
        pipe.write_all(&[y4m_header(frame), y4m_frame(frame)].concat()).unwrap();
        assert_eq!(exit_code(child), Some(code));
    }
}

fn exit_code(mut child: Child) -> Option<i32> {
    let (sender, status) = mpsc::channel();
    std::thread::spawn(move || sender.send(child.wait().unwrap().code()));
    status.recv_timeout(Duration::from_secs(60)).expect("it hangs")
}

#[test]
fn one_writer_may_feed_an_input_and_its_image_in_either_order() {
    // More than a pipe holds.
    let frame = ndarray::Array2::from_elem((1100, 1000), 1_u8);
    for names in [["labels", "image"], ["image", "labels"]] {
        let sandbox = Sandbox::with(&[]);
        assert!(shell(&sandbox, "mkfifo labels image").status.success());
        let child = between_pipes(&sandbox, "measure labels --image image --frames all -o t.csv");
        let (paths, parts) =
            (names.map(|it| sandbox.path(it)), [y4m_header(&frame), y4m_frame(&frame)]);
        std::thread::spawn(move || {
            let pipes = paths.map(|path| std::fs::File::create(path).unwrap());
            for part in [0, 1, 1, 1] {
                pipes.iter().for_each(|mut pipe| pipe.write_all(&parts[part]).unwrap());
            }
        });
        assert_eq!(exit_code(child), Some(0));
        assert_eq!(column(&sandbox.text("t.csv"), "frame"), [0.0, 1.0, 2.0]);
    }
}

#[test]
fn a_piped_picture_serves_every_frame_of_every_input_and_piped_frames_one_input() {
    let sandbox = Sandbox::with(&[]);
    sandbox.write("film.y4m", y4m(&discs(3)));
    sandbox.write("still.y4m", y4m(&discs(1)));
    let run = |image| {
        shell(
            &sandbox,
            &format!("gpuvision measure film.y4m film.y4m --frames all --image {image}"),
        )
    };
    let piped = run("<(cat still.y4m)");
    assert!(piped.status.success() && piped.stdout == run("still.y4m").stdout);
    assert!(String::from_utf8_lossy(&run("<(cat film.y4m)").stderr).contains("only one input"));
}

/// Runs a line of the shell in which `gpuvision` is the program.
fn shell(sandbox: &Sandbox, line: &str) -> std::process::Output {
    let script = format!("gpuvision() {{ {:?} \"$@\" --device cpu; }}; {line}", program());
    Command::new("bash")
        .args(["-c", &script])
        .current_dir(sandbox.path("."))
        .stdin(Stdio::null())
        .output()
        .unwrap()
}

#[test]
fn ffmpeg_feeds_it_and_the_line_in_a_refusal_works() {
    let sandbox = Sandbox::with(&[]);
    if !shell(&sandbox, "ffmpeg -version").status.success() {
        // Past the capture of `eprintln`, so that it shows.
        return writeln!(std::io::stderr(), "SKIPPED: ffmpeg is not installed").unwrap();
    }
    sandbox.write("film.y4m", y4m(&discs(6)));
    let mut expected = column(&sandbox.run("hough film.y4m --frames all"), "x");
    expected.sort_by(f64::total_cmp);
    let assert_finds_the_discs = |line: &str| {
        let done = shell(&sandbox, line);
        assert!(done.status.success(), "{line}: {}", String::from_utf8_lossy(&done.stderr));
        let mut found = column(&String::from_utf8(done.stdout).unwrap(), "x");
        found.sort_by(f64::total_cmp);
        assert_eq!(found.len(), 18, "{line}");
        assert!(found.iter().zip(&expected).all(|(a, b)| (a - b).abs() < 0.2), "{line}");
    };
    for format in [
        "yuv4mpegpipe -pix_fmt yuv420p",
        "yuv4mpegpipe -pix_fmt yuv422p10le -strict -1",
        "yuv4mpegpipe -pix_fmt gray16le -strict -1",
        "image2pipe -c:v png",
        "image2pipe -c:v ppm",
    ] {
        assert_finds_the_discs(&format!(
            "ffmpeg -i film.y4m -f {format} - | gpuvision hough - --frames all"
        ));
    }
    for video in ["film.mp4", "film.mkv", "film.avi", "film.mjpeg"] {
        assert!(
            shell(
                &sandbox,
                &format!("ffmpeg -i film.y4m -c:v mjpeg -pix_fmt yuvj420p -q:v 1 {video}")
            )
            .status
            .success()
        );
        let refusal = sandbox.refusal(&format!("hough {video} --frames all"), 1);
        assert_finds_the_discs(
            &refusal
                .rsplit(": ")
                .next()
                .unwrap()
                .replace("FILE", video)
                .replace("COMMAND", "hough"),
        );
    }
}
