//go:build unix

package main

import (
	"context"
	"fmt"
	"os"
	"runtime/debug"
	"strings"
	"time"

	"distsim"
)

const (
	loadedLines = 100_000
	// routinesPerStage is how many routines each stage of the main program calls.
	routinesPerStage = 50
)

// loadedRoutine takes its number.
const loadedRoutine = `subroutine step%[1]d(n, a, b, total)
  implicit none
  integer, intent(in) :: n
  double precision, intent(inout) :: a(n,n), b(n,n), total
  double precision :: weight
  integer :: i, j

  ! Relax the interior, and copy it back.
  weight = 1d0 / (4 + %[1]d)
  do j = 2, n - 1
    do i = 2, n - 1
      b(i,j) = weight * (a(i-1,j) + a(i+1,j) + &
                         a(i,j-1) + a(i,j+1))
    end do
  end do
  a(2:n-1,2:n-1) = b(2:n-1,2:n-1)
  do j = 1, n
    if (j > n / 2) then
      a(1,j) = max(a(2,j), weight)
    else
      a(1,j) = sqrt(abs(a(n,j)))
    end if
  end do
  total = total + sum(a(:,1))
end subroutine
`

// loading races distsim.Load against gfortran's front end, on a long program
// that calls every one of its routines. Load runs in this process.
func (b *bench) loading() {
	text, routines := longProgram()
	path := b.path("long.f90")
	must(os.WriteFile(path, []byte(text), 0o600))

	load := func() *distsim.Program {
		program, err := distsim.Load(context.Background(), distsim.Source{Files: []string{path}})
		must(err)
		return program
	}
	var ours, theirs []time.Duration
	for range b.rounds {
		debug.FreeOSMemory() // so that no round inherits a grown heap
		start := time.Now()
		load()
		ours = append(ours, time.Since(start))

		start = time.Now()
		command{"gfortran", "-fsyntax-only", path}.run(nil)
		theirs = append(theirs, time.Since(start))
	}

	result, err := load().Run(context.Background(), distsim.Setup{})
	must(err)
	if least := int64(routines) * 2 * 14 * 14; result.Processors()[0].Assignments < least {
		must(fmt.Errorf("the run makes %d assignments, and the routines' interiors alone have %d", result.Processors()[0].Assignments, least))
	}
	ratio := median(ours).Seconds() / median(theirs).Seconds()
	b.report(ratio <= 2, "loading %d lines in %d routines, against gfortran -fsyntax-only: %v against %v, %.2fx the time (target: at most 2x)",
		strings.Count(text, "\n"), routines, median(ours), median(theirs), ratio)
}

// longProgram has a main program that calls stages, each of which calls routines of its own.
func longProgram() (text string, routines int) {
	var units, calls strings.Builder
	for stage, lines := 1, 0; lines < loadedLines; stage++ {
		var steps, unit strings.Builder
		for range routinesPerStage {
			routines++
			fmt.Fprintf(&unit, loadedRoutine, routines)
			fmt.Fprintf(&steps, "  call step%d(n, a, b, total)\n", routines)
		}
		fmt.Fprintf(&unit, "subroutine stage%d(n, a, b, total)\n  integer :: n\n  double precision :: a(n,n), b(n,n), total\n%send subroutine\n", stage, &steps)
		fmt.Fprintf(&calls, "  call stage%d(n, a, b, total)\n", stage)
		units.WriteString(unit.String())
		lines += strings.Count(unit.String(), "\n")
	}
	return `program long
  integer, parameter :: n = 16
  double precision :: a(n,n), b(n,n), total
  a = 1
  total = 0
` + calls.String() + "  print *, total\nend program\n" + units.String(), routines
}
