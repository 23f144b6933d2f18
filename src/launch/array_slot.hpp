#pragma once

#include <cstddef>
#include <memory>
#include <optional>

#include "launch/slot.hpp"
#include "memory/device_memory.hpp"
#include "memory/transfers.hpp"

namespace clprog::detail {

/// An array parameter. It holds a host array's copy in memory of its own, or refers to the user's device memory.
class ArraySlot {
public:
    explicit ArraySlot(DeclaredParameter parameter);

    void check(const Argument& argument, Purpose purpose) const;
    /// A host array is uploaded if `uploads`, and else only gives the size.
    void assign(const Argument& argument, bool uploads, Transfers& transfers);
    /// `region` is what the slot holds, or a stand-in for that. Its offset is a multiple of `alignment()`.
    void bind(backend::Kernel& kernel, const Region& region);

    [[nodiscard]] bool is_given() const { return held_.memory != nullptr; }
    [[nodiscard]] std::size_t size() const;
    [[nodiscard]] const DeclaredParameter& parameter() const { return parameter_; }
    /// What the slot holds once it has taken the argument.
    [[nodiscard]] Region region_for(const Argument& argument) const;
    [[nodiscard]] std::size_t alignment() const { return alignment_; }
    /// Memory for a copy of what the kernel cannot be given in place.
    [[nodiscard]] DeviceMemory& scratch() { return *scratch_; }

    /// The host array, if it can take what the slot holds. Throws otherwise.
    [[nodiscard]] const HostArray& download_target(const Argument& argument) const;

private:
    /// Which bytes of which buffer the kernel has. `bytes` is 0 if it has all of the buffer.
    struct Bound {
        std::size_t serial = 0;
        std::size_t offset = 0;
        std::size_t bytes = 0;
        bool operator==(const Bound&) const = default;
    };

    void check_elements(DataType given, std::size_t bytes, bool is_raw) const;
    void check_type(DataType given) const;
    void check_constant_size(std::size_t bytes) const;

    DeclaredParameter parameter_;
    std::size_t alignment_;
    std::shared_ptr<DeviceMemory> own_memory_;
    std::unique_ptr<DeviceMemory> scratch_;
    DeviceReference held_;
    mutable DataType accepted_;  // the latest type that has passed, since checking one may cost a build
    std::optional<Bound> bound_;
    Owned<backend::Buffer> bound_part_;
};

}  // namespace clprog::detail
