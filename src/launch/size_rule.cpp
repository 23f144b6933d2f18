#include "launch/size_rule.hpp"

#include <clprog/error.hpp>
#include <cstdint>

#include "core/concat.hpp"
#include "core/conversion.hpp"
#include "core/parameter_names.hpp"

namespace clprog::detail {
namespace {

/// SIZE_MAX if it overflows, which no array has.
std::size_t product(std::size_t a, std::size_t b) { return b != 0 && a > SIZE_MAX / b ? SIZE_MAX : a * b; }

}  // namespace

SizeRule::SizeRule(const KernelInfo& kernel, std::span<const Descriptor> descriptors, std::string_view name,
                   std::span<const SizeFactor> factors)
    : kernel_(&kernel), index_(parameter_index<DeclarationError>(kernel, name)) {
    if (!kernel.parameters[index_].is_pointer) {
        throw DeclarationError(about_parameter(kernel, index_) + "only an array or local memory can have a size rule");
    }
    std::vector<std::string> words;
    for (const SizeFactor& factor : factors) {
        if (const auto* number = std::get_if<std::size_t>(&Internals::state(factor))) {
            constant_ = product(constant_, *number);
            words.push_back(std::to_string(*number));
        } else if (const auto* parameter = std::get_if<std::string>(&Internals::state(factor))) {
            const std::size_t index = parameters_.emplace_back(parameter_index<DeclarationError>(kernel, *parameter));
            if (descriptors[index].kind() != Descriptor::Kind::Scalar || !is_integer(descriptors[index].type())) {
                throw DeclarationError(about_parameter(kernel, index) + "only an integer can be a factor of a size");
            }
            words.push_back(kernel.parameters[index].name);
        } else {
            ++work_item_factors_;
            words.emplace_back("work-items");
        }
    }
    if (words.empty()) throw DeclarationError(about_parameter(kernel, index_) + "a size rule needs a factor");
    formula_ = joined(words, " x ");
}

std::size_t SizeRule::work_items(const Grid& grid, const backend::Launch& launch) const {
    const bool is_local = kernel_->parameters[index_].address_space == AddressSpace::Local;
    std::size_t items = 1;
    for (std::size_t axis = 0; axis < launch.local.size(); ++axis) {
        items = product(items, is_local ? launch.local[axis] : grid.origin()[axis] + grid.size()[axis]);
    }
    return items;
}

void SizeRule::check(std::size_t elements, const Grid& grid, const backend::Launch& launch,
                     const Lookup& value_of) const {
    std::size_t needed = constant_;
    for (const std::size_t index : parameters_) needed = product(needed, value_of(index));
    for (std::size_t i = 0; i < work_item_factors_; ++i) needed = product(needed, work_items(grid, launch));
    if (elements >= needed) return;
    throw ArgumentError(concat(about_parameter(*kernel_, index_), "it has ", counted(elements, "element"),
                               ", but needs ", needed == SIZE_MAX ? "over " : "", needed, " (", formula_, ")"));
}

}  // namespace clprog::detail
