//! Copies, views, scan and sort on a real GPU.

use gpuvision_cuda::{DeviceArray, DeviceError, Gpu, Stream, View};
use gpuvision_samples::{CowSamples, SampleType};
use ndarray::{Array3, s};

const LENGTHS: [usize; 9] = [0, 1, 33, 2047, 2048, 4096, 4097, 100_003, 17_000_001];

fn scrambled(len: usize) -> impl Iterator<Item = u64> {
    (0..len as u64).map(|i| (i * i).wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(29))
}

#[test]
#[ignore = "needs a CUDA device"]
fn a_scan_gives_the_sums_before_each_value() {
    let gpu = Gpu::open(0).unwrap();
    for len in LENGTHS {
        let values: Vec<u32> = scrambled(len).map(|value| value as u32 % 100).collect();
        let mut total = 0;
        let expected: Vec<u32> = values.iter().map(|value| (total, total += value).0).collect();
        let mut buffer = gpu.upload(&values).unwrap();
        assert_eq!(gpu.exclusive_sum(&mut buffer).unwrap(), total);
        assert!(buffer.download().unwrap() == expected, "{len} values");
    }
}

#[test]
#[ignore = "needs a CUDA device"]
fn a_sort_keeps_the_order_of_equal_keys() {
    let gpu = Gpu::open(0).unwrap();
    for (len, bits) in LENGTHS.into_iter().zip([8, 64, 3, 20, 64, 9, 1, 64, 17]) {
        let keys: Vec<u64> = scrambled(len).map(|key| key >> (64 - bits)).collect();
        let mut order: Vec<u32> = (0..len as u32).collect();
        let mut values = gpu.upload(&order).unwrap();
        gpu.sort_by_key(&mut gpu.upload(&keys).unwrap(), &mut values, bits).unwrap();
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
#[ignore = "needs a CUDA device"]
fn copies_arrive_whole_around_the_sizes_of_pieces_and_shares() {
    let gpu = Gpu::open(0).unwrap();
    let lengths = [0, 2, 4, 6, 16, 18, 70].map(|mebibytes| mebibytes << 20);
    for len in lengths.into_iter().flat_map(|len: usize| [len.saturating_sub(1), len, len + 1]) {
        let bytes: Vec<u8> = scrambled(len).map(|value| value as u8).collect();
        let array = DeviceArray::on_gpu(gpu.upload(&bytes).unwrap(), (1, 1, len));
        let mut pieces = Vec::new();
        array.write_to(&mut pieces).unwrap();
        assert!(pieces == bytes && array.download().unwrap().as_slice() == Some(&bytes), "{len}");
    }
}

#[test]
#[ignore = "needs a CUDA device"]
fn a_tiny_view_with_any_strides_has_its_own_samples() {
    let values: Vec<u16> = (0..3 * 4 * 5).collect();
    let array = DeviceArray::on_gpu(Gpu::open(0).unwrap().upload(&values).unwrap(), (3, 4, 5));
    let host = Array3::from_shape_vec((3, 4, 5), values).unwrap();
    // SAFETY: the default stream always exists.
    let stream = unsafe { Stream::from_raw(0, std::ptr::null_mut()) }.unwrap();
    array.view().to_host().unwrap();
    let turned = host.view().permuted_axes([2, 0, 1]);
    for part in
        [host.view(), host.slice(s![1.., ..;-1, 1..;2]), turned, host.slice(s![2.., 1..2, 1..])]
    {
        let start = array.address().unwrap() + 2 * u64::from(part[[0, 0, 0]]);
        let strides = part.strides().try_into().unwrap();
        // SAFETY: the part lies in the array, which is ready.
        let view = unsafe { View::on_gpu(&stream, start, SampleType::U16, part.dim(), strides) };
        assert!(matches!(view.to_host().unwrap(), CowSamples::U16(found) if found == part));
    }
}

#[test]
fn a_gpu_that_does_not_exist_is_unavailable() {
    assert!(matches!(Gpu::open(9999), Err(DeviceError::Unavailable(_))));
}
