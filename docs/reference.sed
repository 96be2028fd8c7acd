# Prepares a header for Doxygen, and keeps its line numbers.

# The comment at the top is the file's.
1 s,^// ,/// @file \\ilinebr ,
1,/^[^/]/ s,^//( |$),/// ,

# Doxygen misreads these.
1 s,`lanewise::mpi`,lanewise::mpi,
s,^ *friend [A-Za-z:_]+(<Ts...>)?;,,
s,^#define LANEWISE_(MEMBERS_OF|CONST_IF_VIEW).*,,
s,///(@[{}]),/**\1*/,

# The classes of detail are only bases, whose members are public.
s,^(struct|class) \w+_(members|reductions|operations)\b,/** A base of containers or views. */ &,
