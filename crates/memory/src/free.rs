//! How much memory this process can still take.

use std::fs;
use std::path::Path;

use rustix::process::{Resource, getrlimit};

/// The least of what the machine, the process's control groups and `ulimit -v` leave.
pub fn free_bytes() -> u64 {
    let mapped = kibibytes(Path::new("/proc/self/status"), "VmSize:").unwrap_or(0);
    let address_space = getrlimit(Resource::As).current.unwrap_or(u64::MAX);
    left_under(Path::new("/")).min(address_space.saturating_sub(mapped))
}

/// A job that Slurm or systemd starts is limited by its own group, or by any above it.
fn left_under(root: &Path) -> u64 {
    let machine = |name| kibibytes(&root.join("proc/meminfo"), name);
    let swap = machine("SwapFree:").unwrap_or(0);
    let mut least = machine("MemAvailable:").map_or(u64::MAX, |free| free + swap);
    for line in fs::read_to_string(root.join("proc/self/cgroup")).unwrap_or_default().lines() {
        let [_, controllers, group] = line.splitn(3, ':').collect::<Vec<_>>()[..] else { continue };
        let (mount, left_in): (_, fn(&Path, u64) -> Option<u64>) = match controllers {
            "" => (root.join("sys/fs/cgroup"), left_in_version_2),
            "memory" => (root.join("sys/fs/cgroup/memory"), left_in_version_1),
            _ => continue,
        };
        let groups = Path::new(group.trim_start_matches('/')).ancestors();
        least = groups.filter_map(|group| left_in(&mount.join(group), swap)).fold(least, u64::min);
    }
    least
}

fn left_in_version_2(group: &Path, free_swap: u64) -> Option<u64> {
    let setting = |name| number(&group.join(name), "");
    let swapped = setting("memory.swap.current").unwrap_or(0);
    let swap = setting("memory.swap.max").unwrap_or(u64::MAX).saturating_sub(swapped);
    Some(
        setting("memory.max")?.saturating_sub(held(group, ["anon ", "shmem "]))
            + swap.min(free_swap),
    )
}

fn left_in_version_1(group: &Path, free_swap: u64) -> Option<u64> {
    let setting = |name| number(&group.join(name), "");
    let with_swap = setting("memory.memsw.limit_in_bytes").unwrap_or(u64::MAX);
    let limit = setting("memory.limit_in_bytes")?.saturating_add(free_swap).min(with_swap);
    Some(limit.saturating_sub(held(group, ["total_rss ", "total_shmem "])))
}

/// What a group cannot give back. Its own figure of use would count the page cache too.
fn held(group: &Path, kinds: [&str; 2]) -> u64 {
    kinds.iter().filter_map(|kind| number(&group.join("memory.stat"), kind)).sum()
}

fn kibibytes(file: &Path, name: &str) -> Option<u64> {
    number(file, name).map(|count| count << 10)
}

/// The number after `name` on the first line that starts with it. A limit of `max` is none.
fn number(file: &Path, name: &str) -> Option<u64> {
    let text = fs::read_to_string(file).ok()?;
    text.lines().find_map(|line| line.strip_prefix(name))?.split_whitespace().next()?.parse().ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn left_with(files: &[(&str, &str)]) -> u64 {
        let root = tempfile::tempdir().unwrap();
        let machine = ("proc/meminfo", "MemAvailable:  900 kB\nSwapFree:  1 kB\n");
        for (name, text) in files.iter().chain([&machine]) {
            let path = root.path().join(name);
            fs::create_dir_all(path.parent().unwrap())
                .and_then(|()| fs::write(path, text))
                .unwrap();
        }
        left_under(root.path())
    }

    #[test]
    fn without_a_limit_the_machine_decides() {
        let unlimited =
            [("proc/self/cgroup", "0::/job\n"), ("sys/fs/cgroup/job/memory.max", "max\n")];
        assert_eq!(left_with(&unlimited), 901 << 10);
    }

    #[test]
    fn a_group_above_the_processs_own_limits_it() {
        let version_2 = [
            ("proc/self/cgroup", "0::/slurm/job_7/step_0\n"),
            ("sys/fs/cgroup/slurm/job_7/step_0/memory.max", "max\n"),
            ("sys/fs/cgroup/slurm/job_7/memory.max", "5000\n"),
            ("sys/fs/cgroup/slurm/job_7/memory.swap.max", "0\n"),
            (
                "sys/fs/cgroup/slurm/job_7/memory.stat",
                "anon 1000\nfile 3000\nanon_thp 7\nshmem 20\n",
            ),
        ];
        assert_eq!(left_with(&version_2), 3980);
        let version_1 = [
            ("proc/self/cgroup", "5:cpu:/other\n4:memory:/slurm/job_7/step_0\n0::/\n"),
            ("sys/fs/cgroup/memory/slurm/job_7/memory.limit_in_bytes", "5000\n"),
            ("sys/fs/cgroup/memory/slurm/job_7/memory.stat", "rss 1\ntotal_rss 1000\n"),
        ];
        assert_eq!(left_with(&version_1), 4000 + 1024);
    }
}
