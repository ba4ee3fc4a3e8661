! LU factorisation with partial pivoting. The search is a reduction with a
! location, each processor swaps its own columns, and the pivot column is broadcast.
program lu_pivot
  implicit none
  integer, parameter :: n = 32
  double precision :: a(n,n), largest, held
  integer :: i, j, k, p
  !hpf$ distribute a(*,cyclic)

  do j = 1, n
    do i = 1, n
      a(i,j) = sin(dble(i*i + 3*j*j + i*j))
    end do
  end do

  do k = 1, n-1
    largest = 0
    p = k
    do i = k, n
      if (abs(a(i,k)) > largest) then
        largest = abs(a(i,k))
        p = i
      end if
    end do
    do j = 1, n
      held = a(k,j)
      a(k,j) = a(p,j)
      a(p,j) = held
    end do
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
end program lu_pivot
