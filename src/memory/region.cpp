#include "memory/region.hpp"

#include <algorithm>
#include <array>
#include <clprog/error.hpp>

#include "core/text.hpp"
#include "memory/device_memory.hpp"

namespace clprog::detail {
namespace {

/// The first 1, 2 or 4 bytes of the pattern, if it only repeats them and the region is aligned to them; else nothing.
std::span<const std::byte> repeated_word(std::span<const std::byte> pattern, std::size_t offset) {
    for (const std::size_t size : {4U, 2U, 1U}) {
        if (pattern.size() % size != 0 || offset % size != 0) continue;
        if (std::ranges::equal(pattern.subspan(size), pattern.first(pattern.size() - size))) return pattern.first(size);
    }
    return {};
}

}  // namespace

Region region_of(const DeviceReference& reference) {
    DeviceMemory& memory = *reference.memory;
    const Region region{&memory, reference.offset, reference.bytes.value_or(memory.bytes())};
    if (region.offset + region.bytes <= memory.bytes()) return region;
    throw ArgumentError("the view ends at byte " + std::to_string(region.offset + region.bytes) +
                        ", but its DeviceArray has shrunk to " + counted(memory.bytes(), "byte"));
}

Region region_matching(const DeviceReference& reference, const HostArray& host) {
    const Region region = region_of(reference);
    if (region.bytes == host.bytes()) return region;
    throw ArgumentError("there are " + counted(region.bytes / reference.type.size, "element") +
                        " on the device, but the host array has " + std::to_string(host.count));
}

Use reading(const Region& region) {
    return {&region.memory->history(), region.offset, region.offset + region.bytes, false};
}

Use writing(const Region& region) {
    return {&region.memory->history(), region.offset, region.offset + region.bytes, true};
}

void write_region(StreamState& stream, const Region& to, const void* from, backend::Wait wait) {
    if (to.bytes == 0) return;
    stream.submit(writing(to), [&] { stream.queue().write(*to.memory->buffer(), to.offset, from, to.bytes, wait); });
}

void read_region(StreamState& stream, const Region& from, void* to, backend::Wait wait) {
    if (from.bytes == 0) return;
    stream.submit(reading(from),
                  [&] { stream.queue().read(*from.memory->buffer(), from.offset, to, from.bytes, wait); });
}

void copy_region(StreamState& stream, const Region& from, const Region& to) {
    if (to.bytes == 0) return;
    stream.submit(std::array{reading(from), writing(to)}, [&] {
        stream.queue().copy(*from.memory->buffer(), from.offset, *to.memory->buffer(), to.offset, to.bytes);
    });
}

void fill_region(StreamState& stream, const Region& to, std::span<const std::byte> pattern) {
    if (to.bytes == 0) return;
    backend::Buffer& buffer = *to.memory->buffer();
    stream.submit(writing(to), [&] {
        if (const auto word = repeated_word(pattern, to.offset); !word.empty()) {
            stream.queue().fill(buffer, to.offset, to.bytes, word);
            return;
        }
        // Drivers fill with short words only, so the pattern is written once and then doubled by copies.
        if (pattern.size() <= Staging::max_write) {
            stream.staging().write(buffer, to.offset, pattern.data(), pattern.size());
        } else {
            stream.queue().write(buffer, to.offset, pattern.data(), pattern.size(), backend::Wait::Yes);
        }
        for (std::size_t done = pattern.size(); done < to.bytes; done *= 2) {
            stream.queue().copy(buffer, to.offset, buffer, to.offset + done, std::min(done, to.bytes - done));
        }
    });
}

void fill_region(StreamState& stream, const Region& to, std::byte value) {
    // Drivers fill faster with whole words.
    const std::array word = {value, value, value, value};
    fill_region(stream, to, std::span(word).first(to.bytes % word.size() == 0 ? word.size() : 1));
}

}  // namespace clprog::detail
