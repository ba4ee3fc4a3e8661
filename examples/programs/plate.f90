! Heat in a square plate whose top edge is hot. It has no directives.
! Usage: plate ORDER
program plate
  implicit none
  double precision, allocatable :: u(:,:), w(:,:)
  double precision :: change
  character(20) :: word
  integer :: n

  call get_command_argument(1, word)
  read (word, *) n
  allocate (u(n,n), w(n,n))
  u = 0
  u(1,:) = 100
  w = u
  change = huge(change)
  do while (change > 1d-3)
    call relax(u, w)
    change = maxval(abs(w - u))
    u = w
  end do
  print '(a,f8.4)', 'centre:', u(n/2,n/2)

contains

  subroutine relax(old, new)
    double precision, intent(in) :: old(:,:)
    double precision, intent(inout) :: new(:,:)

    new(2:n-1,2:n-1) = (old(:n-2,2:n-1) + old(3:,2:n-1) + old(2:n-1,:n-2) + old(2:n-1,3:)) / 4
  end subroutine
end program
