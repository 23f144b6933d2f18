// For each parameter in question, a probe kernel is appended to the source. Its required work-group size is the answer,
// so the probe is compiled but need not run.
#include "opencl/opaque_typedefs.hpp"

#include <array>
#include <vector>

#include "core/concat.hpp"
#include "core/declaration.hpp"

namespace clprog::opencl {
namespace {

using detail::concat;

// The work-group size is 1 for any other type, and 2 plus the index for one of these.
constexpr std::array opaque_types = {"image2d_t", "image3d_t", "sampler_t"};

bool may_be_opaque_typedef(const ParameterInfo& parameter, bool mentions_samplers) {
    const Descriptor::Kind kind = detail::kind_of(parameter);
    if (kind == Descriptor::Kind::Image)
        return parameter.type_name != "image2d_t" && parameter.type_name != "image3d_t";
    return kind == Descriptor::Kind::Scalar && mentions_samplers && !DataType::named(parameter.type_name);
}

std::string probe_name(std::size_t index) { return concat("clprog_probe_", index); }

// The access qualifier is part of an image's type, but a driver may leave it out of the name that it reports.
std::string probe_kernel(std::size_t index, const ParameterInfo& parameter) {
    const auto is = [&](const std::string& type) {
        return concat("__builtin_types_compatible_p(", parameter.type_name, ", ", type, ")");
    };
    const auto is_image = [&](const char* type) {
        const char* qualifier = parameter.access == Access::Write ? "__write_only " : "__read_write ";
        return parameter.access == Access::Read ? is(type)
                                                : concat("(", is(type), " || ", is(concat(qualifier, type)), ")");
    };
    const std::string size = detail::kind_of(parameter) == Descriptor::Kind::Image
                                 ? concat(is_image("image2d_t"), " ? 2 : ", is_image("image3d_t"), " ? 3 : 1")
                                 : concat(is("sampler_t"), " ? 4 : 1");
    return concat("\n__kernel __attribute__((reqd_work_group_size(", size, ", 1, 1))) void ", probe_name(index),
                  "(int clprog_unused) {}\n");
}

}  // namespace

void resolve_opaque_typedefs(std::span<KernelInfo> kernels, const cl::Context& context, const cl::Device& device,
                             const std::string& source, const std::string& options) {
    const bool mentions_samplers = source.find("sampler_t") != std::string::npos ||
                                   options.find("sampler_t") != std::string::npos ||
                                   options.find("-I") != std::string::npos;
    std::vector<ParameterInfo*> parameters;
    std::string probes;
    for (KernelInfo& kernel : kernels) {
        for (ParameterInfo& parameter : kernel.parameters) {
            if (!may_be_opaque_typedef(parameter, mentions_samplers)) continue;
            probes += probe_kernel(parameters.size(), parameter);
            parameters.push_back(&parameter);
        }
    }
    if (parameters.empty()) return;

    const cl::Program program(context, source + probes);
    cl_device_id target = device();
    // If the probe fails, the names stay. `declare` then refuses those parameters, and the other kernels still work.
    if (clBuildProgram(program(), 1, &target, (options + " -w").c_str(), nullptr, nullptr) != CL_SUCCESS) return;
    for (std::size_t i = 0; i < parameters.size(); ++i) {
        const cl::Kernel probe(program, probe_name(i).c_str());
        const std::size_t size = probe.getWorkGroupInfo<CL_KERNEL_COMPILE_WORK_GROUP_SIZE>(device)[0];
        if (size > 1) parameters[i]->type_name = opaque_types.at(size - 2);
    }
}

}  // namespace clprog::opencl
