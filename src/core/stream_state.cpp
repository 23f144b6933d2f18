#include "core/stream_state.hpp"

namespace clprog::detail {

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
