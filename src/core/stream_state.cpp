#include "core/stream_state.hpp"

#include <algorithm>
#include <array>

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

Use reading(const Region& region) {
    return {&region.memory->history(), region.offset, region.offset + region.bytes, false};
}

Use writing(const Region& region) {
    return {&region.memory->history(), region.offset, region.offset + region.bytes, true};
}

void StreamState::write(const Region& to, const void* from, backend::Wait wait) {
    if (to.bytes == 0) return;
    submit(writing(to), [&] { queue_->write(*to.memory->buffer(), to.offset, from, to.bytes, wait); });
}

void StreamState::read(const Region& from, void* to, backend::Wait wait) {
    if (from.bytes == 0) return;
    submit(reading(from), [&] { queue_->read(*from.memory->buffer(), from.offset, to, from.bytes, wait); });
}

void StreamState::copy(const Region& from, const Region& to) {
    if (to.bytes == 0) return;
    submit(std::array{reading(from), writing(to)},
           [&] { queue_->copy(*from.memory->buffer(), from.offset, *to.memory->buffer(), to.offset, to.bytes); });
}

void StreamState::fill(const Region& to, std::span<const std::byte> pattern) {
    if (to.bytes == 0) return;
    backend::Buffer& buffer = *to.memory->buffer();
    submit(writing(to), [&] {
        if (const auto word = repeated_word(pattern, to.offset); !word.empty()) {
            queue_->fill(buffer, to.offset, to.bytes, word);
            return;
        }
        // Drivers fill with short words only, so the part that is done is doubled until it covers all.
        if (pattern.size() <= Staging::max_write) {
            staging_.write(buffer, to.offset, pattern.data(), pattern.size());
        } else {
            queue_->write(buffer, to.offset, pattern.data(), pattern.size(), backend::Wait::Yes);
        }
        for (std::size_t done = pattern.size(); done < to.bytes; done *= 2) {
            queue_->copy(buffer, to.offset, buffer, to.offset + done, std::min(done, to.bytes - done));
        }
    });
}

void StreamState::fill(const Region& to, std::byte value) {
    // Drivers fill faster with whole words.
    const std::array word = {value, value, value, value};
    fill(to, std::span(word).first(to.bytes % word.size() == 0 ? word.size() : 1));
}

void StreamState::drain() const noexcept {
    try {
        if (driver_usable()) queue_->finish();
    } catch (...) {  // NOLINT(bugprone-empty-catch): a failed queue has nothing left to wait for
    }
}

void StreamState::order(std::span<const Use> uses) {
    for (const Use& use : uses) use.history->order(use, *queue_);
}

void StreamState::record(std::span<const Use> uses) {
    if (uses.empty()) return;
    const std::shared_ptr<backend::Event> end = own(queue_->mark());
    for (const Use& use : uses) use.history->record(use, *queue_, end);
}

}  // namespace clprog::detail
