#include "opencl/type_probe.hpp"

#include <clprog/source.hpp>
#include <cstdint>

#include "core/concat.hpp"

namespace clprog::opencl {
namespace {

using detail::concat;

struct Candidate {
    std::string name;
    const char* extension;  // that the type needs, or null
};

std::vector<Candidate> built_in_types() {
    std::vector<Candidate> types;
    for (const std::string scalar :
         {"char", "uchar", "short", "ushort", "int", "uint", "long", "ulong", "half", "float", "double"}) {
        for (const char* lanes : {"", "2", "3", "4", "8", "16"}) {
            const char* extension = scalar == "double" ? "cl_khr_fp64" : nullptr;
            if (scalar == "half" && *lanes != '\0') extension = "cl_khr_fp16";
            types.push_back({scalar + lanes, extension});
        }
    }
    return types;
}

// Defines CLPROG_INDEX_OF(T): the index of the candidate that a type is, or past the end if it is none.
//
// The built-in is not OpenCL C, but it comes with Clang, on which the drivers' compilers are built. The portable tests
// (vec_step, casts) do not compile for a struct, and so would cost a build for each type.
std::string index_macro(const std::vector<Candidate>& candidates) {
    std::string text = "#define CLPROG_IS(T, U) __builtin_types_compatible_p(T, U)\n";
    for (const char* extension : {"cl_khr_fp16", "cl_khr_fp64"}) {
        text += concat("#ifdef ", extension, "\n#pragma OPENCL EXTENSION ", extension, " : enable\n",  //
                       "#define CLPROG_IS_", extension, "(T, U) CLPROG_IS(T, U)\n#else\n",             //
                       "#define CLPROG_IS_", extension, "(T, U) 0\n#endif\n");
    }
    text += "#define CLPROG_INDEX_OF(T) (";
    for (std::size_t i = 0; i < candidates.size(); ++i) {
        const auto& [name, extension] = candidates[i];
        text += concat("CLPROG_IS", extension != nullptr ? concat("_", extension) : "", "(T, ", name, ") ? ", i, " : ");
    }
    return concat(text, candidates.size(), ")\n");
}

std::string probe_kernel(std::span<const std::string> type_names, const std::vector<Candidate>& candidates) {
    std::string text = index_macro(candidates) + "__kernel void clprog_probe(__global ulong* clprog_answers) {\n";
    for (const std::string& name : type_names) {
        text +=
            concat("{ typedef __typeof__(", name, ") clprog_type;\n",
                   "*clprog_answers++ = sizeof(clprog_type); *clprog_answers++ = CLPROG_INDEX_OF(clprog_type); }\n");
    }
    return text + "}\n";
}

}  // namespace

std::vector<DataType> probe_types(backend::Queue& queue, const std::string& source, const std::string& options,
                                  std::span<const std::string> type_names) {
    struct Answer {
        std::uint64_t size;
        std::uint64_t candidate;
    };

    const std::vector<Candidate> candidates = built_in_types();
    const std::string probe = named_source("type probe", probe_kernel(type_names, candidates));
    const auto module = queue.build(source + probe, options + " -w");
    const auto kernel = module->create_kernel("clprog_probe");
    std::vector<Answer> answers(type_names.size());
    const auto buffer = queue.allocate(answers.size() * sizeof(Answer));
    kernel->set_object(0, buffer.get());
    queue.launch(*kernel, {.local = {1, 1, 1}});
    queue.read(*buffer, 0, answers.data(), answers.size() * sizeof(Answer), backend::Wait::Yes);

    std::vector<DataType> types;
    types.reserve(answers.size());
    for (const Answer& answer : answers) {
        types.push_back(answer.candidate < candidates.size() ? *DataType::named(candidates[answer.candidate].name)
                                                             : DataType{DataType::Kind::Struct, 1, answer.size});
    }
    return types;
}

}  // namespace clprog::opencl
