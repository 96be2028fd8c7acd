// The library's version. The build reads it from here.
#pragma once

///@{
/// The parts of the version.
#define LANEWISE_VERSION_MAJOR 0
#define LANEWISE_VERSION_MINOR 3
#define LANEWISE_VERSION_PATCH 0
///@}

/// One number that grows with each release: 1.2.3 is 10203.
#define LANEWISE_VERSION \
  (LANEWISE_VERSION_MAJOR * 10000 + LANEWISE_VERSION_MINOR * 100 + LANEWISE_VERSION_PATCH)
