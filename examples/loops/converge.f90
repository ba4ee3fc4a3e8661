! Jacobi relaxation until no point moves by more than a tolerance. The new value
! is a private temporary, and the largest change is a reduction.
program converge
  implicit none
  integer, parameter :: n = 32
  double precision, parameter :: tolerance = 0.01d0
  double precision :: a(n,n), b(n,n), new, change
  integer :: i, j, steps
  !hpf$ distribute (*,block) :: a, b

  a = 0
  a(1,:) = 1
  steps = 0
  do
    change = 0
    do j = 2, n-1
      do i = 2, n-1
        new = 0.25d0 * (a(i-1,j) + a(i+1,j) + a(i,j-1) + a(i,j+1))
        change = max(change, abs(new - a(i,j)))
        b(i,j) = new
      end do
    end do
    a(2:n-1,2:n-1) = b(2:n-1,2:n-1)
    steps = steps + 1
    if (change < tolerance) exit
  end do

  print *, 'steps:', steps
end program converge
