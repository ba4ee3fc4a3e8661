! The paper's second test: only anti-diagonals need no communication.
real a(8,8)
real b(8,8)
do i = 2, 6
  do j = 3, 6
    a(i,j) = b(i+1,j+2) + b(i+2,j+1)
  end do
end do
end
