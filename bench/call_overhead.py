"""Times the call of call_overhead.cpp through PyOpenCL, on the device that PYOPENCL_CTX chooses."""

import statistics
import time

import numpy as np
import pyopencl as cl

SOURCE = "__kernel void bump(int by, __global int* values) { values[get_global_id(0)] += by; }"


def median_seconds(queue: cl.CommandQueue, kernel: cl.Kernel, count: int, calls: int, *, pinned: bool) -> float:
    flags = cl.mem_flags
    values = np.zeros(count, np.int32)
    if pinned:
        host = cl.Buffer(queue.context, flags.READ_WRITE | flags.ALLOC_HOST_PTR, values.nbytes)
        values, _ = cl.enqueue_map_buffer(queue, host, cl.map_flags.READ | cl.map_flags.WRITE, 0, (count,), np.int32)
        values.fill(0)
    buffer = cl.Buffer(queue.context, flags.READ_WRITE, values.nbytes)
    kernel.set_arg(1, buffer)

    one = np.int32(1)
    seconds = []
    for _ in range(calls):
        start = time.perf_counter()
        # Dropping the event would wait for the upload.
        upload = cl.enqueue_copy(queue, buffer, values, is_blocking=False)
        kernel.set_arg(0, one)
        cl.enqueue_nd_range_kernel(queue, kernel, (1024,), (256,))
        cl.enqueue_copy(queue, values, buffer)
        del upload
        seconds.append(time.perf_counter() - start)
    if values[0] != calls:
        raise RuntimeError("PyOpenCL gave a wrong result")
    return statistics.median(seconds)


def main() -> None:
    queue = cl.CommandQueue(cl.create_some_context(interactive=False))
    kernel = cl.Kernel(cl.Program(queue.context, SOURCE).build(), "bump")
    print(f"{queue.device.name}, PyOpenCL {cl.VERSION_TEXT}")
    for title, count, calls in (("4 KB each way", 1024, 20_000), ("256 MB each way", 64 << 20, 15)):
        for pinned in (False, True):
            seconds = median_seconds(queue, kernel, count, calls, pinned=pinned)
            print(f"  {title:16} {'pinned' if pinned else 'ordinary':9} {seconds * 1e6:11.2f} us")


if __name__ == "__main__":
    main()
