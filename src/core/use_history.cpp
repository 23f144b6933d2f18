#include "core/use_history.hpp"

#include <algorithm>

namespace clprog::detail {

void UseHistory::order(const Use& use, backend::Queue& queue) {
    const std::lock_guard lock(mutex_);
    for (const Entry& earlier : entries_) {
        const bool overlaps = earlier.use.begin < use.end && use.begin < earlier.use.end;
        if (overlaps && earlier.queue != &queue && (use.writes || earlier.use.writes)) queue.wait_for(*earlier.end);
    }
}

void UseHistory::record(const Use& use, const backend::Queue& queue, std::shared_ptr<backend::Event> end) {
    const std::lock_guard lock(mutex_);
    // An earlier entry is redundant if the new one finishes after it, and blocks everything that it blocked.
    std::erase_if(entries_, [&](const Entry& earlier) {
        const bool is_covered = use.begin <= earlier.use.begin && earlier.use.end <= use.end;
        return is_covered && (use.writes || (earlier.queue == &queue && !earlier.use.writes));
    });
    if (entries_.size() >= next_sweep_) {
        std::erase_if(entries_, [](const Entry& earlier) { return earlier.end->reached(); });
        next_sweep_ = std::max(few_entries, 2 * entries_.size());
    }
    entries_.push_back({use, &queue, std::move(end)});
}

}  // namespace clprog::detail
