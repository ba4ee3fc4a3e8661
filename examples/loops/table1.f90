! The paper's first test: rows need no communication.
real a(8,8)
real b(8,8)
do i = 1, 8
  do j = 4, 8
    a(i,j) = b(i,j-3) + b(i,j-2)
  end do
end do
end
