! Processor 1 works on a large field, and hands a sample of each step to processor 2, which keeps them.
program feed
  implicit none
  integer, parameter :: n = 1000000, steps = 100
  double precision :: field(n,2)
  integer :: t
  !hpf$ processors pair(2)
  !hpf$ distribute field(*,block) onto pair

  do t = 1, steps
    field(:,1) = 0.5d0 * field(:,1) + t
    field(t,2) = field(t,1)
  end do
end program feed
