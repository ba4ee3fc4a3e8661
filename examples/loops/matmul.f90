! The matrix product c = a b, by columns.
program matrix_product
  implicit none
  integer, parameter :: n = 32
  double precision :: a(n,n), b(n,n), c(n,n)
  integer :: i, j, k
  !dist$ decompose a, b, c into columns(1,4)
  !dist$ distribute columns(i,j) = j

  do j = 1, n
    do i = 1, n
      a(i,j) = i + j
      b(i,j) = i - j
      c(i,j) = 0
    end do
  end do

  do j = 1, n
    do k = 1, n
      do i = 1, n
        c(i,j) = c(i,j) + a(i,k) * b(k,j)
      end do
    end do
  end do

  print *, 'corners:', c(1,1), c(n,n)
end program matrix_product
