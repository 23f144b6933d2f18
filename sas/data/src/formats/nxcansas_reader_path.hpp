#pragma once

#include <filesystem>

namespace clprog::sas::data {

/// Where the program that reads NXcanSAS is. Throws DataError, which lists the places tried, if it is nowhere.
std::filesystem::path find_nxcansas_reader();

}  // namespace clprog::sas::data
