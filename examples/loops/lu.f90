! LU factorisation without pivoting. The active part shrinks at each step, so
! the columns are dealt in turn to keep every processor busy.
program lu
  implicit none
  integer, parameter :: n = 32
  double precision :: a(n,n)
  integer :: i, j, k
  !dist$ decompose a into columns(1,n)
  !dist$ distribute columns(i,j) = mod(j-1, 4) + 1

  do j = 1, n
    do i = 1, n
      a(i,j) = 1d0 / (i + j) + merge(n, 0, i == j)
    end do
  end do

  do k = 1, n-1
    do i = k+1, n
      a(i,k) = a(i,k) / a(k,k)
    end do
    do j = k+1, n
      do i = k+1, n
        a(i,j) = a(i,j) - a(i,k) * a(k,j)
      end do
    end do
  end do

  print *, 'last pivot:', a(n,n)
end program lu
