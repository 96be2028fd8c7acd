#pragma once

/// Declares a view's copying. Assigning to a view makes it look elsewhere, so assigning to a
/// temporary one does nothing, and gets a warning. That overload is a template so that the view
/// stays trivially copyable.
#define LANEWISE_VIEW_ASSIGNMENT(view)                                                        \
  view(const view&) = default;                                                                \
  view& operator=(const view&) & = default;                                                   \
  template <class = void>                                                                     \
  [[deprecated("lanewise: assigning to a temporary view changes no element; use copy_from")]] \
  LANEWISE_HOST_DEVICE view& operator=(const view& other) && {                                \
    return *this = other;                                                                     \
  }
