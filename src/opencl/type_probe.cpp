#include "opencl/type_probe.hpp"

#include <algorithm>
#include <clprog/error.hpp>
#include <clprog/source.hpp>
#include <cstdint>

#include "core/concat.hpp"
#include "source/embedded.hpp"

namespace clprog::opencl {
namespace {

using detail::concat;

/// A built-in type that a type name may turn out to be.
struct Candidate {
    std::string name;
    const char* test;  // the macro of type_probe.h that compares a type with it
    DataType type;
};

std::vector<Candidate> built_in_types() {
    std::vector<Candidate> types = {{"void", "CLPROG_IS_TYPE", DataType()},
                                    {"bool", "CLPROG_IS_TYPE", DataType::of<std::uint8_t>()}};
    for (const std::string scalar :
         {"char", "uchar", "short", "ushort", "int", "uint", "long", "ulong", "half", "float", "double"}) {
        for (const char* lanes : {"", "2", "3", "4", "8", "16"}) {
            const char* test = scalar == "double" ? "CLPROG_IS_FP64_TYPE" : "CLPROG_IS_TYPE";
            if (scalar == "half" && *lanes != '\0') test = "CLPROG_IS_FP16_TYPE";
            types.push_back({scalar + lanes, test, *DataType::named(scalar + lanes)});
        }
    }
    return types;
}

/// Defines CLPROG_INDEX_OF(T): the index of the candidate that a type is, or past the end if it is none.
std::string index_macro(const std::vector<Candidate>& candidates) {
    std::string text = "#define CLPROG_INDEX_OF(T) (";
    for (std::size_t i = 0; i < candidates.size(); ++i) {
        text += concat(candidates[i].test, "(T, ", candidates[i].name, ") ? ", i, " : ");
    }
    return concat(text, candidates.size(), ")\n");
}

// An array, a member or an element always has a complete type.
bool may_be_incomplete(const std::string& type_name) { return type_name.find_first_of("([") == std::string::npos; }

std::string probe_source(std::span<const std::string> type_names, const std::vector<Candidate>& candidates,
                         bool allows_incomplete) {
    std::string typedefs;
    std::string answers;
    for (std::size_t i = 0; i < type_names.size(); ++i) {
        const std::string type = concat("clprog_type_", i);
        typedefs += allows_incomplete && may_be_incomplete(type_names[i])
                        ? concat("CLPROG_DECLARE_COMPLETE_TYPE(", type_names[i], ", ", type, ");\n")
                        : concat("typedef __typeof__(", type_names[i], ") ", type, ";\n");
        answers += concat("*clprog_answers++ = CLPROG_SIZE_OF(", type, "); *clprog_answers++ = CLPROG_INDEX_OF(", type,
                          ");\n");
    }
    return concat(detail::kernel_header("type_probe.h"), index_macro(candidates), typedefs,
                  "__kernel void clprog_probe(__global ulong* clprog_answers) {\n", answers, "}\n");
}

}  // namespace

std::vector<DataType> probe_types(backend::Queue& queue, const std::string& source, const std::string& options,
                                  std::span<const std::string> type_names) {
    struct Answer {
        std::uint64_t size;
        std::uint64_t candidate;
    };

    const std::vector<Candidate> candidates = built_in_types();
    const auto build = [&](bool allows_incomplete) {
        const std::string probe = probe_source(type_names, candidates, allows_incomplete);
        return queue.build(source + named_source("type probe", probe), options + " -w");
    };
    std::unique_ptr<backend::Module> module;
    try {
        module = build(true);
    } catch (const BuildError&) {
        // Versions of Clang differ over address spaces, so the test for an incomplete type may itself be refused.
        if (std::ranges::none_of(type_names, may_be_incomplete)) throw;
        module = build(false);
    }
    const auto kernel = module->create_kernel("clprog_probe");
    std::vector<Answer> answers(type_names.size());
    const auto buffer = queue.allocate(answers.size() * sizeof(Answer));
    kernel->set_object(0, buffer.get());
    queue.launch(*kernel, {.local = {1, 1, 1}});
    queue.read(*buffer, 0, answers.data(), answers.size() * sizeof(Answer), backend::Wait::Yes);

    std::vector<DataType> types;
    types.reserve(answers.size());
    for (const Answer& answer : answers) {
        types.push_back(answer.candidate < candidates.size() ? candidates[answer.candidate].type
                                                             : DataType{DataType::Kind::Struct, 1, answer.size});
    }
    return types;
}

}  // namespace clprog::opencl
