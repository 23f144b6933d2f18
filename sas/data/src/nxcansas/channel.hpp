// How the reader program hands its result to the library.
#pragma once

#include "measurement/measurement.hpp"

#include <cstdio>
#include <string>
#include <vector>

namespace clprog::sas::data {

struct Reply {
    std::string error{};  ///< empty if the file was read
    std::vector<Measurement> measurements{};
};

void send(Reply& reply, std::FILE* stream);

/// A reply that ends early is a DataError.
Reply receive(std::FILE* stream);

}  // namespace clprog::sas::data
