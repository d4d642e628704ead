//! Buffers, scan and sort on a real GPU.

use gpuvision_cuda::{DeviceError, Gpu, Scan, Sort};

const LENGTHS: [usize; 9] = [0, 1, 33, 2047, 2048, 4096, 4097, 100_003, 17_000_001];

fn scrambled(len: usize) -> impl Iterator<Item = u64> {
    (0..len as u64).map(|i| (i * i).wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(29))
}

#[test]
#[ignore = "needs a CUDA device"]
fn a_scan_gives_the_sums_before_each_value() {
    let gpu = Gpu::open(0).unwrap();
    let scan = Scan::load(&gpu).unwrap();
    for len in LENGTHS {
        let values: Vec<u32> = scrambled(len).map(|value| value as u32 % 100).collect();
        let mut total = 0;
        let expected: Vec<u32> = values.iter().map(|value| (total, total += value).0).collect();
        let mut buffer = gpu.upload(&values).unwrap();
        assert_eq!(scan.exclusive_sum(&mut buffer).unwrap(), total);
        assert!(buffer.download().unwrap() == expected, "{len} values");
    }
}

#[test]
#[ignore = "needs a CUDA device"]
fn a_sort_keeps_the_order_of_equal_keys() {
    let gpu = Gpu::open(0).unwrap();
    let sort = Sort::load(&gpu).unwrap();
    for (len, bits) in LENGTHS.into_iter().zip([8, 64, 3, 20, 64, 9, 1, 64, 17]) {
        let keys: Vec<u64> = scrambled(len).map(|key| key >> (64 - bits)).collect();
        let mut order: Vec<u32> = (0..len as u32).collect();
        let mut values = gpu.upload(&order).unwrap();
        sort.by_key(&mut gpu.upload(&keys).unwrap(), &mut values, bits).unwrap();
        order.sort_by_key(|&index| keys[index as usize]);
        assert!(values.download().unwrap() == order, "{len} keys of {bits} bits");
    }
}

#[test]
#[ignore = "needs a CUDA device"]
fn asking_for_more_than_the_card_has_does_not_spoil_the_next_job() {
    let gpu = Gpu::open(0).unwrap();
    assert_eq!(gpu.alloc::<u8>(2 * gpu.info().memory).err(), Some(DeviceError::OutOfMemory));
    assert_eq!(gpu.upload(&[1, 2, 3]).unwrap().get(2), Ok(3));
}

#[test]
fn a_gpu_that_does_not_exist_is_unavailable() {
    assert!(matches!(Gpu::open(9999), Err(DeviceError::Unavailable(_))));
}
