// Sends a long signal through the device in chunks. While one chunk is computed, the next is uploaded and the
// previous one downloaded. No event is written: the order follows from which arrays each step reads and writes.
#include <algorithm>
#include <clprog/clprog.hpp>
#include <iostream>
#include <span>
#include <vector>

using namespace clprog;

int main() try {
    const Program program("__kernel void square(__global float* x) { x[get_global_id(0)] *= x[get_global_id(0)]; }");
    const auto square = program.declare("square", ArgArray<float>());
    const Context context = program.context();

    constexpr std::size_t chunk = 1 << 16;
    constexpr std::size_t chunks = 8;
    PinnedArray<float> signal(context, chunk * chunks);
    std::ranges::fill(signal, 3);

    const Stream up(context);
    const Stream compute(context);
    const Stream down(context);
    std::vector<DeviceArray<float>> buffers;
    while (buffers.size() < 3) buffers.emplace_back(context, chunk);

    std::vector<PendingCall> transfers;
    for (std::size_t i = 0; i < chunks; ++i) {
        const auto part = std::span(signal).subspan(i * chunk, chunk);
        DeviceArray<float>& buffer = buffers[i % buffers.size()];
        transfers.push_back(up.upload(buffer, part));  // waits, on the device, for this buffer's last download
        square.on(compute)(Grid{chunk}, buffer);
        transfers.push_back(down.download(buffer, part));
    }
    for (PendingCall& transfer : transfers) transfer.wait();

    return std::ranges::all_of(signal, [](float value) { return value == 9; }) ? 0 : 1;
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
