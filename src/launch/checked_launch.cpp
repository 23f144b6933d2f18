#include "launch/checked_launch.hpp"

#include <algorithm>
#include <clprog/error.hpp>
#include <list>
#include <vector>

#include "core/concat.hpp"
#include "core/parameter_names.hpp"

namespace clprog::detail {
namespace {

using Bytes = std::vector<std::byte>;

// Repeated, these bytes are the floats NaN and 3e38. Adding to either changes nothing, so that mistake is found too.
constexpr std::byte first_poison{0xFF};
constexpr std::byte second_poison{0x7F};

constexpr std::size_t narrowest_guard = std::size_t{16} << 10;  // a multiple of any device's view_alignment
constexpr std::size_t widest_guard = std::size_t{64} << 20;

Bytes contents(StreamState& stream, const Region& region) {
    Bytes bytes(region.bytes);
    read_region(stream, region, bytes.data(), backend::Wait::Yes);
    return bytes;
}

bool holds_only(std::span<const std::byte> bytes, std::byte value) {
    return std::ranges::all_of(bytes, [&](std::byte byte) { return byte == value; });
}

// Arithmetic on a GPU turns any NaN into the canonical one, which has the sign bit clear.
bool is_first_poison(std::span<const std::byte> element) {
    constexpr std::byte sign_bit{0x80};
    const std::byte ignored = element.size() > 1 ? sign_bit : std::byte{0};
    return holds_only(element.first(element.size() - 1), first_poison) && (element.back() | ignored) == first_poison;
}

/// The copies and the checks of one array, over both runs.
class CheckedArray {
public:
    CheckedArray(const KernelInfo& kernel, Binding& binding, StreamState& stream)
        : kernel_(kernel),
          binding_(binding),
          stream_(stream),
          bytes_(binding.held.bytes),
          element_size_(parameter().element_size()),
          // Differs between arrays, or a copy from one guard band into another would go unnoticed.
          guard_value_(static_cast<std::byte>(0xA1 + binding.index() % 64)) {}

    void start_guarded_run(std::size_t work_items) {
        // The usual overrun is a grid that is larger than the array. The trailing band is sized to hold all of it.
        const std::size_t by_grid = std::min(work_items, widest_guard / element_size_) * element_size_;
        const std::size_t limit = parameter().context->properties().max_allocation;
        const std::size_t room = limit - std::min(limit, bytes_ + narrowest_guard);
        const std::size_t trailing = std::min(narrowest_guard + by_grid - std::min(by_grid, bytes_), room);
        allocate(narrowest_guard + bytes_ + trailing);
        fill_region(stream_, copy_->whole(), guard_value_);
        start({copy_.get(), narrowest_guard, bytes_}, first_poison);
        if (parameter().info.address_space != AddressSpace::Constant) binding_.target.bytes += trailing;
    }

    void inspect_guarded_run() {
        guarded_result_ = contents(stream_, copy_->whole());
        const std::span all(guarded_result_);
        const auto is_changed = [&](std::byte byte) { return byte != guard_value_; };
        if (!holds_only(all.first(narrowest_guard), guard_value_)) refuse("the kernel wrote before the array's start");
        const auto trailing = all.subspan(narrowest_guard + bytes_);
        if (const auto last = std::find_if(trailing.rbegin(), trailing.rend(), is_changed); last != trailing.rend()) {
            const auto overrun = static_cast<std::size_t>(trailing.rend() - last);
            refuse(concat("the array has ", counted(bytes_ / element_size_, "element"),
                          ", but the kernel wrote at index ", (bytes_ + overrun - 1) / element_size_));
        }
        if (binding_.is_written) return;
        const Bytes original = contents(stream_, binding_.held);
        if (const auto changed = std::ranges::mismatch(original, all.subspan(narrowest_guard)).in1;
            changed != original.end()) {
            refuse(concat("it is declared with Access::Read, but the kernel wrote at index ",
                          static_cast<std::size_t>(changed - original.begin()) / element_size_));
        }
    }

    void start_exact_run() {
        allocate(bytes_);
        start(copy_->whole(), second_poison);
    }

    void inspect_exact_run() const {
        if (!is_poisoned()) return;
        const Bytes result = contents(stream_, copy_->whole());
        for (std::size_t at = 0; at + element_size_ <= bytes_; at += element_size_) {
            if (holds_only(std::span(result).subspan(at, element_size_), second_poison) &&
                is_first_poison(std::span(guarded_result_).subspan(narrowest_guard + at, element_size_))) {
                refuse(concat("it is declared with Access::Write, but the kernel did not set the element at index ",
                              at / element_size_, " of ", bytes_ / element_size_,
                              "; if it is meant to skip or add to elements, declare it zeroed, or ReadWrite"));
            }
        }
    }

private:
    [[nodiscard]] const DeclaredParameter& parameter() const { return binding_.slot->parameter(); }

    // A device array is often filled by several launches, and an initializer gives the values of skipped elements.
    [[nodiscard]] bool is_poisoned() const {
        return binding_.output != nullptr && !binding_.is_read && !binding_.is_zeroed &&
               !parameter().descriptor.initializer_bytes();
    }

    void allocate(std::size_t bytes) {
        copy_ = std::make_unique<DeviceMemory>(parameter().context);
        copy_->resize_for_overwrite(bytes);
    }

    void start(const Region& target, std::byte poison) {
        binding_.target = target;
        if (is_poisoned()) {
            fill_region(stream_, target, poison);
        } else {
            copy_region(stream_, binding_.held, target);
        }
    }

    [[noreturn]] void refuse(const std::string& reason) const {
        throw ArgumentError(about_parameter(kernel_, binding_.index()) + reason);
    }

    const KernelInfo& kernel_;
    Binding& binding_;
    StreamState& stream_;
    std::size_t bytes_;
    std::size_t element_size_;
    std::byte guard_value_;
    std::unique_ptr<DeviceMemory> copy_;
    Bytes guarded_result_;  // with the guard bands
};

}  // namespace

void launch_checked(const KernelInfo& kernel, const backend::Launch& shape, Bindings& bindings, StreamState& stream,
                    const std::function<void()>& launch) {
    std::list<CheckedArray> arrays;
    for (Binding& binding : bindings.all()) {
        if (binding.is_primary() && binding.held.bytes > 0) arrays.emplace_back(kernel, binding, stream);
    }
    for (CheckedArray& array : arrays) array.start_guarded_run(shape.offset[0] + shape.work_items());
    launch();
    for (CheckedArray& array : arrays) array.inspect_guarded_run();

    for (CheckedArray& array : arrays) array.start_exact_run();
    launch();
    for (const CheckedArray& array : arrays) array.inspect_exact_run();
    bindings.copy_out(stream);
}

}  // namespace clprog::detail
