! Repeated products with a sparse matrix of three entries a row. The columns do
! not change, so each product needs one exchange, planned once.
program spmv
  implicit none
  integer, parameter :: n = 64, steps = 10
  double precision :: entry(3,n), x(n), y(n)
  integer :: column(3,n), i, k, step
  !hpf$ distribute (block) :: x, y
  !hpf$ distribute entry(*,block)

  do i = 1, n
    column(1,i) = modulo(i-2, n) + 1
    column(2,i) = modulo(i, n) + 1
    column(3,i) = modulo(i-1 + n/2, n) + 1
    entry(:,i) = 1d0 / 3
    x(i) = i
  end do

  do step = 1, steps
    do i = 1, n
      y(i) = 0
      do k = 1, 3
        y(i) = y(i) + entry(k,i) * x(column(k,i))
      end do
    end do
    x = y
  end do

  print *, 'first:', x(1)
end program spmv
