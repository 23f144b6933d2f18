#pragma once

namespace clprog::sas::fitting {

constexpr int problem_file_version = 1;

}  // namespace clprog::sas::fitting
