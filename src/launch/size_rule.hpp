#pragma once

#include <clprog/grid.hpp>
#include <clprog/kernel_info.hpp>
#include <clprog/size_factor.hpp>
#include <cstddef>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/backend.hpp"

namespace clprog::detail {

/// What one `Kernel::require` asks of an array or of local memory.
class SizeRule {
public:
    /// The value of the integer parameter at an index, in the call that is being checked.
    using Lookup = std::function<std::size_t(std::size_t index)>;

    /// Throws DeclarationError. The kernel must outlive the rule.
    SizeRule(const KernelInfo& kernel, std::span<const Descriptor> descriptors, std::string_view name,
             std::span<const SizeFactor> factors);

    /// The index of the parameter whose size it checks.
    [[nodiscard]] std::size_t index() const { return index_; }
    /// Throws ArgumentError if `elements` are too few.
    void check(std::size_t elements, const Grid& grid, const backend::Launch& launch, const Lookup& value_of) const;

    bool operator==(const SizeRule&) const = default;

private:
    [[nodiscard]] std::size_t work_items(const Grid& grid, const backend::Launch& launch) const;

    const KernelInfo* kernel_;
    std::size_t index_;
    std::vector<std::size_t> parameters_;
    std::size_t constant_ = 1;
    std::size_t work_item_factors_ = 0;
    std::string formula_;
};

}  // namespace clprog::detail
