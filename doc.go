// Package distsim tells what a data layout will cost a Fortran program on a
// distributed-memory machine.
package distsim
