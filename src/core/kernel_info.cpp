#include <clprog/kernel_info.hpp>

#include "core/declaration.hpp"
#include "core/text.hpp"

namespace clprog {

std::string to_string(const ParameterInfo& parameter) {
    if (detail::kind_of(parameter) == Descriptor::Kind::Image) {
        const char* qualifier = parameter.access == Access::Read ? "__read_only " : "__write_only ";
        return (parameter.access == Access::ReadWrite ? "__read_write " : qualifier) + parameter.type_name + ' ' +
               parameter.name;
    }
    std::string text;
    if (parameter.address_space == AddressSpace::Global) text = "__global ";
    if (parameter.address_space == AddressSpace::Local) text = "__local ";
    if (parameter.address_space == AddressSpace::Constant) {
        text = "__constant ";
    } else if (parameter.is_const) {
        text += "const ";
    }
    if (parameter.is_volatile) text += "volatile ";
    text += parameter.type_name + (parameter.is_pointer ? "* " : " ");
    return text + (parameter.is_restrict ? "restrict " : "") + parameter.name;
}

std::string to_string(const KernelInfo& kernel) {
    std::vector<std::string> parameters;
    parameters.reserve(kernel.parameters.size());
    for (const ParameterInfo& parameter : kernel.parameters) parameters.push_back(to_string(parameter));
    return kernel.name + "(" + detail::joined(parameters) + ")";
}

}  // namespace clprog
