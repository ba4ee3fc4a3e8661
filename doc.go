// Package distsim tells what a data layout will cost a Fortran program on a
// distributed-memory machine. It gives every result that the command of that name does.
//
// [Load] reads a program once. Its methods then simulate, compare, search for,
// compile and verify layouts, and several may run at once. Each ends soon after its context does.
// A Program, a Machine or a result is of use only if it comes from a function of this package.
//
// Times are in ticks of the machine's [Unit], and processors count from 1. A result
// has its chief figures as fields, for reading only; its Write method gives all of it, as a table or as JSON.
// A refusal of the input is an [*Error].
//
// Later releases may add fields, so name those that a struct literal sets.
package distsim

// growing keeps a struct from being compared with ==, so that a later release can give it any field.
type growing [0]func()
