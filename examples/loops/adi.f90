! Implicit heat flow by alternating directions: a tridiagonal solve down every
! column, then one along every row. The second is a pipeline, or with
!   --layout 'u(*,block); at 34: u(block,*); at 24: u(*,block)'
! it is local, between two transposes.
program adi
  implicit none
  integer, parameter :: n = 64, steps = 10
  double precision, parameter :: r = 0.5d0
  double precision :: u(n,n), pivot(n)
  integer :: i, j, step
  !hpf$ distribute u(*,block)

  pivot(1) = 1 / (1 + 2*r)
  do i = 2, n
    pivot(i) = 1 / (1 + 2*r - r*r*pivot(i-1))
  end do
  do j = 1, n
    do i = 1, n
      u(i,j) = mod(i*j, 7)
    end do
  end do

  do step = 1, steps
    do j = 1, n
      u(1,j) = u(1,j) * pivot(1)
      do i = 2, n
        u(i,j) = (u(i,j) + r*u(i-1,j)) * pivot(i)
      end do
      do i = n-1, 1, -1
        u(i,j) = u(i,j) + r*pivot(i)*u(i+1,j)
      end do
    end do

    do i = 1, n
      u(i,1) = u(i,1) * pivot(1)
      do j = 2, n
        u(i,j) = (u(i,j) + r*u(i,j-1)) * pivot(j)
      end do
      do j = n-1, 1, -1
        u(i,j) = u(i,j) + r*pivot(j)*u(i,j+1)
      end do
    end do
  end do

  print *, 'in the middle:', u(n/2,n/2)
end program adi
