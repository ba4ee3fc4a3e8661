! The paper's third test: a transpose.
real a(8,8)
real b(8,8)
do i = 1, 8
  do j = 1, 8
    a(i,j) = b(j,i)
  end do
end do
end
