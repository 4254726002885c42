% Each standard protocol includes this.  Its clauses belong to the module that asks for it, which a hook
% in declarations.pl sees to.  Before that is loaded, use_module/1 insists on a module header.
:- if(\+ current_module(inffra)).
:- module(_, []).
:- prolog_load_context(source, File),
   source_file_property(File, load_context(Module, _, _)),
   '$set_source_module'(Module).
:- endif.
:- use_module(library(inffra)).
