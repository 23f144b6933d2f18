option(CLPROG_WITH_PUGIXML "Read canSAS XML, if pugixml is found" ON)
option(CLPROG_WITH_HDF5 "Read NXcanSAS, if HDF5 is found" ON)

add_library(clprog_sas_data STATIC
    src/columns.cpp src/counted_formats.cpp src/data_set.cpp src/fields.cpp src/labels.cpp src/layout.cpp
    src/measurement.cpp src/read.cpp src/sesans.cpp src/table.cpp src/text.cpp src/units.cpp)
target_link_libraries(clprog_sas_data PUBLIC clprog::sas)
clprog_warnings(clprog_sas_data)

set(packages "")
if(CLPROG_WITH_PUGIXML)
    find_package(pugixml QUIET)
endif()
if(CLPROG_WITH_PUGIXML AND pugixml_FOUND)
    target_sources(clprog_sas_data PRIVATE src/cansas_xml.cpp)
    target_compile_definitions(clprog_sas_data PRIVATE CLPROG_HAS_PUGIXML)
    target_link_libraries(clprog_sas_data PRIVATE pugixml::pugixml)
    list(APPEND packages pugixml)
else()
    message(STATUS "Without pugixml: canSAS XML files will not be read")
endif()

clprog_install(clprog_sas_data NAME sas_data HEADERS include DEPENDS ${packages} PARTS sas)
