// Model-written. Renders the front page of a blog, with nested sections and a partial.
#include <iostream>
#include <mstch/mstch.hpp>

static mstch::node post(int number) {
    mstch::array comments;
    for (int i = 0; i < 3 + number % 5; ++i) {
        comments.emplace_back(mstch::map{{"name", "Reader " + std::to_string(i)},
                                         {"body", std::string("Thanks for this post, it was a great help!")}});
    }
    mstch::map post{{"title", "Notes on the garden, part " + std::to_string(number)},
                    {"author", mstch::map{{"name", std::string("Ann")}, {"mail", std::string("ann@example.org")}}},
                    {"featured", number % 4 == 0}};
    post["comments"] = std::move(comments);
    return mstch::node(std::move(post));
}

int main() {
    const std::string page = R"(<h1>{{site}}</h1>
{{#posts}}
<article class="post">
  <h2>{{title}}</h2>
  <p class="byline">Written by {{author.name}} ({{author.mail}}) for {{site}}</p>
  {{#featured}}<p class="featured">A featured post</p>{{/featured}}
  <ul class="comments">
  {{#comments}}
    {{> comment}}
  {{/comments}}
  </ul>
</article>
{{/posts}}
)";
    const std::map<std::string, std::string> partials{
        {"comment", "<li class=\"comment\"><h5>{{name}}</h5><p>{{body}}</p></li>\n"}};
    mstch::array posts;
    for (int number = 0; number < 20; ++number) posts.push_back(post(number));
    mstch::map site{{"site", std::string("A year in the garden")}};
    site["posts"] = std::move(posts);
    const mstch::node data(std::move(site));
    for (int round = 0; round < 40; ++round) std::cout << mstch::render(page, data, partials);
}
